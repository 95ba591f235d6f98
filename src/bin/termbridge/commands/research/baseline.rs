//! `termbridge baseline`.

use std::path::PathBuf;

use termbridge::eval::{Reference, compositional_baseline};
use termbridge::{Input, Lang};

use super::eval::print_evaluation;
use crate::args::ReportFormat;
use crate::outcome::Outcome;

/// Score word-by-word translation with a dictionary (CMCBP), for comparison
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  termbridge baseline prepared/ gold.tsv --from en --to fr --dictionary seeds.tsv --candidates fr.txt"
)]
pub struct Args {
    /// The folder that `termbridge-phrases prepare` wrote both corpora to
    corpora: PathBuf,
    /// A query, a tab and a right answer on each line
    #[arg(value_name = "GOLD.tsv")]
    gold: PathBuf,
    /// The language of the queries
    #[arg(long, value_name = "LANG")]
    from: Lang,
    /// The language of the answers
    #[arg(long, value_name = "LANG")]
    to: Lang,
    /// A word and its translation on each line
    #[arg(long, value_name = "FILE")]
    dictionary: PathBuf,
    /// The terms to rank, one a line
    #[arg(long, value_name = "FILE")]
    candidates: PathBuf,
    /// The hits that MAP looks at
    #[arg(short, value_name = "N", default_value_t = 10)]
    k: usize,
    /// How to print the figures
    #[arg(long, value_enum, default_value_t)]
    format: ReportFormat,
}

pub fn run(Args { corpora, gold, from, to, dictionary, candidates, k, format }: Args) -> Outcome {
    let (reference, candidates) = (Reference::read(gold)?, Input::new(candidates).queries()?);
    let dictionary = Input::new(dictionary);
    let evaluation =
        compositional_baseline(&corpora, &[from, to], &dictionary, &reference, &candidates, k)?;
    print_evaluation(&evaluation, format)
}
