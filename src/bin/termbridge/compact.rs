//! `termbridge compact`.

use std::path::PathBuf;

use crate::model::ModelArgs;
use crate::{Outcome, info};

/// Fold an index's updates together, and learn its ranking afresh
#[derive(clap::Args)]
#[command(after_help = "Example:\n  termbridge compact wind.tb")]
pub struct Args {
    /// The index
    index: PathBuf,
    #[command(flatten)]
    model: ModelArgs,
}

pub fn run(args: Args, offline: bool) -> Outcome {
    args.model.writer_options(&args.index, offline)?.open(&args.index)?.compact()?;
    info::summarise("Compacted", &args.index)
}
