//! `termbridge check`.

use std::path::PathBuf;

use termbridge::Index;

use crate::args::ModelArgs;
use crate::outcome::Outcome;
use crate::print;

/// Read every byte of an index, and say what is damaged
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  termbridge check wind.tb\n  termbridge check wind.tb --repair"
)]
pub struct Args {
    /// The index
    index: PathBuf,
    /// Rebuild all that can be derived, and save every record that can be read
    #[arg(long)]
    repair: bool,
    #[command(flatten)]
    model: ModelArgs,
}

pub fn run(Args { index, repair, model }: Args) -> Outcome {
    let (report, shown) = (Index::check(&index)?, index.display());
    if report.is_sound() {
        return Ok(print::lines([format!("{shown} is sound")])?);
    }
    print::lines(report.faults())?;
    if !repair {
        return Err(format!("{shown} is damaged; run `termbridge check --repair {shown}`").into());
    }
    let repaired = model.writer_options(&index)?.repair(&index)?;
    print::lines(repaired.losses())?;
    print::summarise("Repaired", &index)?;
    match repaired.losses() {
        [] => Ok(()),
        _ => Err("the index is sound again, but not all of it could be saved; add its source files again, or restore a backup".into()),
    }
}
