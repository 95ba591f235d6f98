//! `termbridge lookup`.

use termbridge::{Pair, Probability};

use crate::args::{Format, PairArgs, QueryArgs};
use crate::outcome::Outcome;
use crate::print;

/// Translate terms: approved translations first, then suggestions
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  termbridge lookup wind.tb --from en --to fr 'wind turbine blade' hub
  termbridge lookup wind.tb --from en --to fr --input queries.txt -k 3 --format jsonl")]
pub struct Args {
    #[command(flatten)]
    pair: PairArgs,
    /// The terms to look up
    #[arg(value_name = "TERM", required_unless_present = "input")]
    terms: Vec<String>,
    #[command(flatten)]
    queries: QueryArgs,
    /// The most hits for each term
    #[arg(short, value_name = "N", default_value_t = Pair::DEFAULT_LIMIT)]
    k: usize,
    /// Leave out the hits that are less sure than this. With 0, even nonsense gets suggestions
    #[arg(long, value_name = "P")]
    min_confidence: Option<Probability>,
    /// Keep the hits whose concept is in this subject field
    #[arg(long, value_name = "NAME")]
    subject: Option<String>,
    /// Say why each suggestion was made
    #[arg(long)]
    explain: bool,
    /// How to print the hits
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: Args) -> Outcome {
    let pair = args.pair.open()?.limit(args.k).explain(args.explain);
    let mut pair =
        args.min_confidence.iter().fold(pair, |pair, least| pair.min_confidence(least.get()));
    if let Some(subject) = &args.subject {
        pair = pair.subject(subject)?;
    }
    args.queries.answer(args.terms, |queries, mut out| {
        for answer in pair.lookup_batch(queries)? {
            match args.format {
                Format::Table => print::answer::write_table(&mut out, &pair, &answer)?,
                Format::Tsv => print::answer::write_tsv(&mut out, &answer)?,
                Format::Jsonl => print::write_json(&mut out, &answer)?,
            }
        }
        Ok(())
    })
}
