//! `termbridge baseline`.

use std::path::PathBuf;

use termbridge::eval::{Compositional, Reference};
use termbridge::{Input, Lang};

use crate::output::ReportFormat;
use crate::{Outcome, eval};

/// Score word-by-word translation with a dictionary and context vectors (CMCBP), for comparison
#[derive(clap::Args)]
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

pub fn run(args: Args) -> Outcome {
    let (reference, candidates) =
        (Reference::read(args.gold)?, Input::new(args.candidates).queries()?);
    let baseline = Compositional::read(args.corpora, args.from, args.to, args.dictionary)?;
    eval::print(&baseline.evaluate(&reference, &candidates, args.k), args.format)
}
