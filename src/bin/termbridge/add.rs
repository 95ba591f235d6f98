//! `termbridge add`.

use std::path::PathBuf;

use crate::inputs::{self, InputArgs};
use crate::model::ModelArgs;
use crate::output::counted;
use crate::{Outcome, info};

/// Add glossaries, term lists or review sheets to an index
#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("given").args(["files", "terms", "shard"]).required(true).multiple(true)))]
#[command(after_help = "\
Examples:
  termbridge add wind.tb glossary.csv
  termbridge add wind.tb --terms fr=more.txt")]
pub struct Args {
    /// The index
    index: PathBuf,
    #[command(flatten)]
    inputs: InputArgs,
    #[command(flatten)]
    model: ModelArgs,
}

pub fn run(args: Args, offline: bool) -> Outcome {
    let mut writer = args.model.writer_options(&args.index, offline)?.open(&args.index)?;
    args.inputs.import(&mut writer)?;
    let report = writer.commit()?;
    inputs::warn(&report);
    let (replaced, encoded) =
        (counted(report.replaced(), "concept"), counted(report.encoded(), "term"));
    eprintln!(
        "Added {}, replaced {replaced}, encoded {encoded}",
        counted(report.added(), "record")
    );
    info::summarise("Now in", &args.index)
}
