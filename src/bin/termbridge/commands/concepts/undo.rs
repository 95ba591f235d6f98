//! `termbridge undo`.

use std::path::PathBuf;

use crate::args::{ChangeArgs, ModelArgs};
use crate::outcome::Outcome;
use crate::print;

/// Take back one change, such as an edit or a whole import
///
/// Later changes stay. If one has changed the same thing, nothing is done, and it is named.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  termbridge undo wind.tb
  termbridge undo wind.tb 12")]
pub struct Args {
    /// The index
    index: PathBuf,
    /// The number that `history` prints [default: the latest change that is neither an undo nor undone]
    #[arg(value_name = "CHANGE")]
    number: Option<u64>,
    #[command(flatten)]
    change: ChangeArgs,
    #[command(flatten)]
    model: ModelArgs,
}

pub fn run(Args { index, number, change, model }: Args) -> Outcome {
    let mut writer = change.open(&index, &model)?;
    let undone = writer.undo(number)?;
    print::warn(&writer.commit()?);
    report!("Undid change {undone}");
    print::history::latest(&writer.snapshot())?;
    print::summarise("Now in", &index)
}
