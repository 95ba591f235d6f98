//! `termbridge check`.

use std::io::Write;
use std::path::PathBuf;

use termbridge::Index;

use crate::model::ModelArgs;
use crate::{Outcome, info, output};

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

pub fn run(Args { index, repair, model }: Args, offline: bool) -> Outcome {
    let (report, shown) = (Index::check(&index)?, index.display());
    if report.is_sound() {
        return print(&[format!("{shown} is sound")]);
    }
    print(report.faults())?;
    if !repair {
        return Err(format!("{shown} is damaged; run `termbridge check --repair {shown}`").into());
    }
    let repaired = model.writer_options(&index, offline)?.repair(&index)?;
    print(repaired.losses())?;
    info::summarise("Repaired", &index)?;
    match repaired.losses() {
        [] => Ok(()),
        _ => Err("the index is sound again, but not all of it could be saved; add its source files again, or restore a backup".into()),
    }
}

fn print(lines: &[String]) -> Outcome {
    let mut out = output::stdout();
    lines.iter().try_for_each(|line| writeln!(out, "{}", output::one_line(line)))?;
    Ok(out.flush()?)
}
