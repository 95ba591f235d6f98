//! `termbridge approve`.

use termbridge::{Alignment, Origin, Probability};

use crate::args::{ChangeArgs, PairArgs};
use crate::outcome::Outcome;
use crate::print;

/// Accept every suggestion of `align` that is sure enough or passes a filter, as one change
#[derive(clap::Args)]
#[command(mut_arg("from", |from| from.required(false).required_unless_present("missing")))]
#[command(after_help = "\
Examples:
  termbridge approve wind.tb --from en --to fr --min-confidence 0.95 --dry-run
  termbridge approve wind.tb --from en --to fr --containing blade --min-confidence 0.8
  termbridge approve wind.tb --to de --missing --subject rotor --min-confidence 0.9")]
pub struct Args {
    #[command(flatten)]
    pair: PairArgs,
    /// Accept only the suggestions that are at least this sure
    #[arg(long, value_name = "P", default_value = "0.9")]
    min_confidence: Probability,
    /// Accept only the pairs whose source or target has this text, in any letter case
    #[arg(long, value_name = "TEXT")]
    containing: Option<String>,
    /// Fill the gaps of the concepts that lack the target language
    #[arg(long)]
    missing: bool,
    /// Fill only the gaps of the concepts in this subject field
    #[arg(long, value_name = "NAME", requires = "missing")]
    subject: Option<String>,
    /// Print the pairs, and change nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    change: ChangeArgs,
}

pub fn run(args: Args) -> Outcome {
    // The lock comes first, so that nobody decides on a pair while it is being ranked.
    let mut writer = args.change.open(&args.pair.index, &args.pair.model)?;
    let pair = args.pair.open()?.progress(print::progress_bars());
    let pair = pair.min_confidence(args.min_confidence.get());
    let mut rows = if args.missing { pair.missing() } else { pair.align() }?;
    let [text, subject] =
        [args.containing, args.subject].map(|own| own.map(|own| own.to_lowercase()));
    let is_chosen = |row: &Alignment| {
        let has = |text: &str| {
            row.target.iter().chain([&row.source]).any(|own| own.to_lowercase().contains(text))
        };
        let is_in = |subject: &str| {
            row.concept
                .iter()
                .flat_map(|own| own.subjects())
                .any(|own| own.to_lowercase() == subject)
        };
        row.origin.is_some_and(|origin| origin != Origin::Approved)
            && text.as_deref().is_none_or(has)
            && subject.as_deref().is_none_or(is_in)
    };
    rows.retain(is_chosen);
    let cells = |row: &Alignment| {
        vec![
            row.source.clone(),
            row.target.clone().unwrap_or_default(),
            format!("{:.2}", row.confidence),
        ]
    };
    // The commit comes before the table, since a reader such as `head` ends the command.
    if args.dry_run {
        report!("Would approve {}", print::counted(rows.len(), "pair"));
    } else {
        let count = writer.accept_all(&rows)?;
        print::warn(&writer.commit()?);
        report!("Approved {}", print::counted(count, "pair"));
    }
    print::table(&["source", "target", "confidence"], &Vec::from_iter(rows.iter().map(cells)))
}
