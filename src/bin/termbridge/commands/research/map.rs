//! `termbridge map`.

use std::path::PathBuf;

use termbridge::words::{MapMethod, MapReport, Mapping, WordVectors};

use crate::args::{TextArgs, check_output};
use crate::outcome::Outcome;
use crate::print;

/// Bring two languages' word vectors into one space
#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("seeds").args(["dictionary", "identical", "unsupervised"]).required(true)))]
#[command(
    after_help = "Example:\n  termbridge map en.vec fr.vec --out-source en.mapped.vec --out-target fr.mapped.vec --dictionary seeds.tsv"
)]
pub struct Args {
    /// .vec or word2vec text, perhaps gzipped, or a fastText .bin
    #[arg(value_name = "SOURCE.vec")]
    source: PathBuf,
    /// The other language's vectors, in any of those formats
    #[arg(value_name = "TARGET.vec")]
    target: PathBuf,
    /// Where to write the source's mapped vectors
    #[arg(long, value_name = "FILE")]
    out_source: PathBuf,
    /// Where to write the target's mapped vectors
    #[arg(long, value_name = "FILE")]
    out_target: PathBuf,
    /// Seeds: a word and its translation on each line
    #[arg(long, value_name = "FILE")]
    dictionary: Option<PathBuf>,
    /// Start from the words that both files have, and learn more
    #[arg(long)]
    identical: bool,
    /// Start from no seeds at all
    #[arg(long)]
    unsupervised: bool,
    /// The kind of map
    #[arg(long, value_name = "multi-step|orthogonal|least-squares", default_value = "multi-step")]
    method: MapMethod,
    /// The source words with their counts, for --min-frequency
    #[arg(long, value_name = "FILE", conflicts_with = "unsupervised")]
    counts: Option<PathBuf>,
    /// Keep the seeds whose source word occurs this often
    #[arg(long, value_name = "N", default_value_t = 50, requires = "counts")]
    min_frequency: u64,
    #[command(flatten)]
    text: TextArgs,
}

pub fn run(args: Args) -> Outcome {
    if args.out_source == args.out_target {
        return Err("--out-source and --out-target are one file; name two".into());
    }
    for output in [&args.out_source, &args.out_target] {
        let inputs =
            [&args.source, &args.target].into_iter().chain(&args.dictionary).chain(&args.counts);
        check_output(output, inputs, None, false)?;
    }
    let mut mapping = match &args.dictionary {
        Some(path) => Mapping::dictionary(args.text.input(path)),
        None if args.identical => Mapping::identical(),
        None => Mapping::unsupervised(),
    };
    mapping = mapping.method(args.method).progress(print::progress_bars());
    if let Some(path) = &args.counts {
        mapping = mapping.min_frequency(args.text.input(path), args.min_frequency);
    }
    let mut source = WordVectors::read(args.text.input(&args.source))?;
    let mut target = WordVectors::read(args.text.input(&args.target))?;
    let MapReport { offered, usable, used, .. } = mapping.apply(&mut source, &mut target)?;
    if args.dictionary.is_some() {
        let percent = 100.0 * usable as f64 / offered as f64;
        let offered = print::counted(offered, "seed pair");
        report!("{usable} of {offered} ({percent:.1}%) have both vectors");
    }
    report!("Mapped with {}", print::counted(used, "pair"));
    source.write(&args.out_source)?;
    Ok(target.write(&args.out_target)?)
}
