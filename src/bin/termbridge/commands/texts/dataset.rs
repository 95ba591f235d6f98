//! `termbridge dataset`.

use std::path::PathBuf;

use termbridge::Probability;
use termbridge::corpus::DataSet;

use crate::args::{MinerArgs, ParallelArgs, check_output};
use crate::outcome::Outcome;
use crate::print;

/// Make comparable corpora and a reference dictionary from parallel text
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  termbridge dataset --from en --to fr corpus.tsv --lexicon seeds.txt --multi-word --output set/"
)]
pub struct Args {
    #[command(flatten)]
    parallel: ParallelArgs,
    /// The folder to write
    #[arg(long, value_name = "DIR")]
    output: PathBuf,
    /// The probability that a pair loses its source side, and not its target
    #[arg(short = 'p', long, value_name = "P", default_value = "0.5")]
    drop_source: Probability,
    /// The same seed gives the same data set
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Keep the pairs whose source side has a term of this list
    #[arg(long, value_name = "FILE")]
    lexicon: Option<PathBuf>,
    /// The least confidence of a pair in the reference
    #[arg(long, value_name = "P", default_value = "0.5")]
    min_confidence: Probability,
    #[command(flatten)]
    miner: MinerArgs,
}

pub fn run(args: Args) -> Outcome {
    let ParallelArgs { from, to, files, source_file, index } = args.parallel;
    check_output(&args.output, [], None, false)?;
    let inputs = args.miner.parallel(&files, source_file.as_deref())?;
    let mut set = DataSet::new(&args.output)
        .drop_source(args.drop_source.get().into())
        .seed(args.seed)
        .min_confidence(args.min_confidence.get());
    if let Some(path) = args.lexicon {
        set = set.lexicon(args.miner.input(&path).queries()?);
    }
    let reference = args.miner.miner(index.as_deref())?.data_set(from, to, inputs, &set)?;
    print::skipped(&reference.skipped);
    let pairs = print::counted(reference.items.len(), "pair");
    report!("{}: {pairs} in the reference", args.output.display());
    Ok(())
}
