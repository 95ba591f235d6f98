//! `termbridge merge`.

use std::path::PathBuf;

use crate::args::{ChangeArgs, ModelArgs};
use crate::outcome::Outcome;
use crate::print;

/// Make several concepts one
#[derive(clap::Args)]
#[command(after_help = "Example:\n  termbridge merge wind.tb W012 W047")]
pub struct Args {
    /// The index
    index: PathBuf,
    /// The ids that `show` prints. The merged concept has the first
    #[arg(value_name = "ID", num_args = 2.., required = true)]
    ids: Vec<String>,
    #[command(flatten)]
    change: ChangeArgs,
    #[command(flatten)]
    model: ModelArgs,
}

pub fn run(Args { index, ids, change, model }: Args) -> Outcome {
    let mut writer = change.open(&index, &model)?;
    let concept = writer.merge(&ids)?;
    writer.commit()?;
    print::concept::table(&[concept], &writer.snapshot())
}
