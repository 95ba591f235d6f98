//! `termbridge withdraw`.

use std::path::PathBuf;

use termbridge::{Lang, Term};

use crate::args::ModelArgs;
use crate::outcome::Outcome;
use crate::print;

/// Take back the decision on a pair, as if it had never been reviewed
#[derive(clap::Args)]
#[command(after_help = "Example:\n  termbridge withdraw wind.tb --from en --to fr hub pivot")]
pub struct Args {
    /// The index
    index: PathBuf,
    /// The language of the source term
    #[arg(long, value_name = "LANG")]
    from: Lang,
    /// The language of the target term
    #[arg(long, value_name = "LANG")]
    to: Lang,
    /// The source term
    source: String,
    /// The term that was accepted, rejected or forbidden for it
    target: String,
    #[command(flatten)]
    model: ModelArgs,
}

pub fn run(Args { index, from, to, source, target, model }: Args) -> Outcome {
    let mut writer = model.writer_options(&index)?.open(&index)?;
    if !writer.withdraw(Term::new(from, &source)?, Term::new(to, &target)?)? {
        let advice = "a pair that a glossary gave is changed with `termbridge edit`";
        return Err(format!("there is no decision on {source:?} and {target:?}; {advice}").into());
    }
    writer.commit()?;
    report!("Withdrew the decision");
    print::summarise("Now in", &index)
}
