//! `termbridge compact`.

use std::path::PathBuf;

use crate::args::ModelArgs;
use crate::outcome::Outcome;
use crate::print;

/// Fold an index's updates together, and learn its ranking afresh
#[derive(clap::Args)]
#[command(after_help = "Example:\n  termbridge compact wind.tb")]
pub struct Args {
    /// The index
    index: PathBuf,
    #[command(flatten)]
    model: ModelArgs,
}

pub fn run(args: Args) -> Outcome {
    args.model.writer_options(&args.index)?.open(&args.index)?.compact()?;
    print::summarise("Compacted", &args.index)
}
