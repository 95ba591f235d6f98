//! `termbridge add`.

use std::path::PathBuf;

use crate::args::{InputArgs, MemoryArgs, ModelArgs};
use crate::outcome::Outcome;
use crate::print;

/// Add glossaries, term lists, review sheets or background to an index
#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("given").args(["files", "terms", "shard", "background"]).required(true).multiple(true)))]
#[command(after_help = "\
Examples:
  termbridge add wind.tb glossary.csv
  termbridge add wind.tb glossary.csv --sync --dry-run
  termbridge add wind.tb --terms fr=more.txt
  termbridge add shop.tb --background /usr/share/trans/de-en")]
pub struct Args {
    /// The index
    index: PathBuf,
    #[command(flatten)]
    inputs: InputArgs,
    /// Also remove the concepts of the files' sources that the files no longer have
    #[arg(long, requires = "files")]
    sync: bool,
    /// Print what would be added, changed and removed, and change nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    model: ModelArgs,
    #[command(flatten)]
    memory: MemoryArgs,
}

pub fn run(args: Args) -> Outcome {
    let mut writer =
        args.memory.limit(args.model.writer_options(&args.index)?).open(&args.index)?;
    args.inputs.import(&mut writer, args.sync)?;
    if args.dry_run {
        return print::concept::changes(&writer.changes());
    }
    let report = writer.commit()?;
    print::warn(&report);
    report!(
        "Added {}, replaced {}, removed {}, encoded {}",
        print::counted(report.added(), "record"),
        print::counted(report.replaced(), "concept"),
        print::counted(report.removed(), "concept"),
        print::counted(report.encoded(), "term")
    );
    print::summarise("Now in", &args.index)
}
