//! `termbridge mine`.

use std::path::PathBuf;

use termbridge::corpus::{MinedPair, PairOrder};
use termbridge::{Origin, Probability, Ranking};

use crate::args::{Destination, Format, MinerArgs, ParallelArgs};
use crate::outcome::Outcome;
use crate::print;

/// Find pairs of terms in parallel text, the most important first
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  termbridge mine --from en --to fr memory.tmx --index wind.tb --output review.xlsx
  termbridge mine --from en --to de locales/en.json locales/de.json --limit 200
  termbridge mine --from en --to fr corpus.en corpus.fr --input terms.txt --format tsv")]
pub struct Args {
    #[command(flatten)]
    parallel: ParallelArgs,
    /// Translate the terms of this file, one a line, instead of extracting them
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// How to order a term's candidates. Any but auto goes by vectors alone
    #[arg(long, value_name = "auto|cosine|csls|isf", default_value_t)]
    rank: Ranking,
    /// Which pairs come first: the terms that a glossary needs most, or the surest translations
    #[arg(long, value_name = "importance|confidence", default_value_t)]
    order: PairOrder,
    /// Leave out the pairs that are less sure than this
    #[arg(long, value_name = "P", default_value = "0")]
    min_confidence: Probability,
    /// Print the features of each term's candidates, for benches/mining.py
    #[cfg(feature = "fit")]
    #[arg(long, hide = true)]
    features: bool,
    #[command(flatten)]
    miner: MinerArgs,
    #[command(flatten)]
    destination: Destination,
}

pub fn run(args: Args) -> Outcome {
    let ParallelArgs { from, to, files, source_file, index } = args.parallel;
    args.destination.check(
        files.iter().chain(&args.input).chain(&source_file),
        index.as_deref(),
        true,
    )?;
    let inputs = args.miner.parallel(&files, source_file.as_deref())?;
    let terms = args.input.map(|path| args.miner.input(&path).queries()).transpose()?;
    let miner = args.miner.miner(index.as_deref())?.ranking(args.rank).order(args.order);
    #[cfg(feature = "fit")]
    if args.features {
        return print::json(&miner.phrase_features([from, to], &inputs, terms)?);
    }
    let mut found = match &terms {
        Some(terms) => miner.translate(from, to, inputs, terms),
        None => miner.mine(from, to, inputs),
    }?;
    print::skipped(&found.skipped);
    if let Some(mut absent) = terms {
        let paired: std::collections::HashSet<&String> =
            found.items.iter().map(|pair| &pair.source).collect();
        absent.retain(|term| !paired.contains(term));
        if !absent.is_empty() {
            report!("No translation in the text for {}:", print::counted(absent.len(), "term"));
            print::list(&absent, ToString::to_string);
        }
    }
    found.items.retain(|pair| pair.confidence >= args.min_confidence.get());
    if let Some(path) = args.destination.sheet() {
        print::announce_sheet(path, miner.write_review(&found.items, path)?);
        return Ok(());
    }
    let header = ["source", "target", "confidence", "termbase", "segments", "example"];
    args.destination
        .deliver(|out, format| format.write(out, &header, &found.items, |pair| cells(pair, format)))
}

fn cells(pair: &MinedPair, format: Format) -> Vec<String> {
    let mut cells =
        vec![pair.source.clone(), pair.target.clone(), format!("{:.4}", pair.confidence)];
    if format == Format::Table {
        let mark = if pair.origin == Origin::Approved { "approved" } else { "" };
        let segments = format!("{} of {}", pair.joint_count, pair.source_count);
        cells.extend([mark.to_owned(), segments, pair.example[1].clone()]);
    }
    cells
}
