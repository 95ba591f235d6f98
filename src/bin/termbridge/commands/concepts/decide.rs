//! `termbridge accept`, `reject`, `forbid` and `withdraw`.

use std::path::PathBuf;

use termbridge::{DecisionKind, Lang, NewDecision, Term};

use crate::args::{ChangeArgs, ModelArgs};
use crate::outcome::Outcome;
use crate::print;

#[derive(clap::Args)]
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
    /// The target term
    target: String,
    #[command(flatten)]
    change: ChangeArgs,
    #[command(flatten)]
    model: ModelArgs,
}

pub fn run(kind: DecisionKind, args: Args) -> Outcome {
    let Args { index, from, to, source, target, change, model } = args;
    let decision = NewDecision::new(kind, &Term::new(from, &source)?, &Term::new(to, &target)?);
    let mut writer = change.open(&index, &model)?;
    if !writer.decide(decision)?.applied {
        let advice = "a pair that a glossary gave is changed with `termbridge edit`";
        return Err(format!("there is no decision on {source:?} and {target:?}; {advice}").into());
    }
    print::warn(&writer.commit()?);
    match kind {
        DecisionKind::Withdraw => report!("Withdrew the decision"),
        _ => report!("Recorded the decision"),
    }
    print::summarise("Now in", &index)
}
