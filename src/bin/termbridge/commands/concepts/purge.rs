//! `termbridge purge`.

use std::path::PathBuf;

use crate::args::ModelArgs;
use crate::outcome::Outcome;
use crate::print;

/// Take the history, or a reviewer's name, out of an index for good
#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("what").args(["history", "name"]).required(true).multiple(true)))]
#[command(after_help = "\
Examples:
  termbridge purge wind.tb --name 'Reviewer A'
  termbridge purge wind.tb --history")]
pub struct Args {
    /// The index
    index: PathBuf,
    /// Forget every change so far. The concepts and decisions stay
    #[arg(long)]
    history: bool,
    /// Take this name out of the history, the decisions and the concepts
    #[arg(long)]
    name: Vec<String>,
    #[command(flatten)]
    model: ModelArgs,
}

pub fn run(Args { index, history, name, model }: Args) -> Outcome {
    let mut writer = model.writer_options(&index)?.open(&index)?;
    for name in name {
        match writer.purge_reviewer(&name)? {
            0 => return Err(format!("nothing has the name {name:?}; check its spelling").into()),
            count => report!("Took {name:?} out of {}", print::counted(count, "place")),
        }
    }
    if history {
        writer.purge_history()?;
        report!("Purged the history");
    }
    let set_aside = index.join("damaged");
    if set_aside.exists() {
        report!("note: a repair left old copies in {}; delete them too", set_aside.display());
    }
    Ok(())
}
