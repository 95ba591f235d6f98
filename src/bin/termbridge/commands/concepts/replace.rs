//! `termbridge replace`.

use std::path::PathBuf;

use termbridge::{Lang, Term};

use crate::args::{ChangeArgs, ModelArgs};
use crate::outcome::Outcome;
use crate::print;

/// Put a new term in the place of an old one in every concept, and forbid the old one
#[derive(clap::Args)]
#[command(after_help = "Example:\n  termbridge replace wind.tb --lang fr aérogénérateur éolienne")]
pub struct Args {
    /// The index
    index: PathBuf,
    /// The language of the two terms
    #[arg(long)]
    lang: Lang,
    /// The term to give up, in its stored letter case
    old: String,
    /// The term to use from now on
    new: String,
    /// Print what would be changed, and change nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    change: ChangeArgs,
    #[command(flatten)]
    model: ModelArgs,
}

pub fn run(Args { index, lang, old, new, dry_run, change, model }: Args) -> Outcome {
    let mut writer = change.open(&index, &model)?;
    let concepts = writer.replace_term(Term::new(lang, old)?, &new)?;
    if dry_run {
        return print::concept::changes(&writer.changes());
    }
    print::warn(&writer.commit()?);
    report!("Replaced the term in {}", print::counted(concepts.len(), "concept"));
    print::history::latest(&writer.snapshot())
}
