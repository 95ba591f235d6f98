//! `termbridge align`.

use std::io::{self, Write};
use std::path::PathBuf;

use serde_json::json;
use termbridge::{Alignment, Hit};

use crate::Outcome;
use crate::open::{PairArgs, probability};
use crate::output::{self, Format};

/// Pair up all the stored terms of two languages, the surest first
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  termbridge align wind.tb --from en --to fr --min-confidence 0.9
  termbridge align wind.tb --from en --to fr --output pairs.tsv")]
pub struct Args {
    #[command(flatten)]
    pair: PairArgs,
    /// Leave out the pairs that are less sure than this [default: 0.02]
    #[arg(long, value_name = "P", value_parser = probability)]
    min_confidence: Option<f32>,
    /// How to print the pairs [default: by the output's extension, else table]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Write to this file instead of standard output
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(args: Args, offline: bool) -> Outcome {
    let pair = args.pair.open(offline)?;
    let aligned = args.min_confidence.into_iter().fold(pair, |pair, p| pair.min_confidence(p));
    let aligned = aligned.align()?;
    let format = args.format.unwrap_or_else(|| Format::of(args.output.as_deref()));
    output::deliver(args.output.as_deref(), |mut out| write(&mut out, &aligned, format))
}

fn write(out: &mut impl Write, aligned: &[Alignment], format: Format) -> io::Result<()> {
    let mut pairs: Vec<(&str, &Hit)> =
        aligned.iter().flat_map(|row| row.hits.iter().map(|hit| (&*row.source, hit))).collect();
    pairs.sort_by(|a, b| b.1.confidence().total_cmp(&a.1.confidence()));
    let cells = |&(source, hit): &(&str, &Hit), digits: usize| {
        vec![source.to_owned(), hit.term().to_owned(), format!("{:.digits$}", hit.confidence())]
    };
    match format {
        Format::Table => {
            let rows: Vec<_> = pairs.iter().map(|pair| cells(pair, 2)).collect();
            output::write_table(out, &["source", "target", "confidence"], &rows)
        }
        Format::Tsv => pairs.iter().try_for_each(|pair| output::write_tsv(out, &cells(pair, 4))),
        Format::Jsonl => pairs.iter().try_for_each(|(source, hit)| {
            let line = json!({
                "source": source,
                "target": hit.term(),
                "confidence": output::decimal(hit.confidence()),
                "origin": hit.origin(),
            });
            output::write_json(out, &line)
        }),
    }
}
