//! `termbridge add`.

use std::path::PathBuf;

use crate::args::{InputArgs, ModelArgs};
use crate::outcome::Outcome;
use crate::print;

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

pub fn run(args: Args) -> Outcome {
    let mut writer = args.model.writer_options(&args.index)?.open(&args.index)?;
    args.inputs.import(&mut writer)?;
    let report = writer.commit()?;
    print::warn(&report);
    let (replaced, encoded) =
        (print::counted(report.replaced(), "concept"), print::counted(report.encoded(), "term"));
    eprintln!(
        "Added {}, replaced {replaced}, encoded {encoded}",
        print::counted(report.added(), "record")
    );
    print::summarise("Now in", &args.index)
}
