//! `termbridge compact`.

use std::path::PathBuf;

use crate::args::{MemoryArgs, ModelArgs, OverlapArgs};
use crate::outcome::Outcome;
use crate::print;

/// Fold an index's updates together, and learn its ranking afresh
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  termbridge compact wind.tb\n  termbridge compact wind.tb --overlap 15%"
)]
pub struct Args {
    /// The index
    index: PathBuf,
    #[command(flatten)]
    model: ModelArgs,
    #[command(flatten)]
    overlap: OverlapArgs,
    #[command(flatten)]
    memory: MemoryArgs,
}

pub fn run(args: Args) -> Outcome {
    let options = args.overlap.state(args.model.writer_options(&args.index)?);
    args.memory.limit(options).open(&args.index)?.compact()?;
    print::summarise("Compacted", &args.index)
}
