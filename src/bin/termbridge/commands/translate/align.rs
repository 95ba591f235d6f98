//! `termbridge align`.

use std::io::{self, Write};

use serde::Serialize;
use termbridge::{Alignment, Origin, Probability};

use crate::args::{Destination, Format, PairArgs};
use crate::outcome::Outcome;
use crate::print;

/// Pair up all the stored terms of two languages, the surest first
#[derive(clap::Args)]
#[command(mut_arg("from", |from| from.required(false).required_unless_present("missing")))]
#[command(after_help = "\
Examples:
  termbridge align wind.tb --from en --to fr --min-confidence 0.9
  termbridge align wind.tb --from en --to fr --output review.xlsx
  termbridge align wind.tb --to de --missing --output gaps.xlsx")]
pub struct Args {
    #[command(flatten)]
    pair: PairArgs,
    /// Leave out the pairs that are less sure than this [default: 0.02, or 0 with --missing]
    #[arg(long, value_name = "P")]
    min_confidence: Option<Probability>,
    /// Give a row for each concept that lacks the target language, judged from all that it has
    #[arg(long)]
    missing: bool,
    #[command(flatten)]
    destination: Destination,
}

pub fn run(args: Args) -> Outcome {
    args.destination.check([], Some(&args.pair.index), true)?;
    let mut pair = args.pair.open()?.progress(print::progress_bars());
    if let Some(least) = args.min_confidence {
        pair = pair.min_confidence(least.get());
    }
    let aligned = if args.missing { pair.missing() } else { pair.align() }?;
    if let Some(path) = args.destination.sheet() {
        print::announce_sheet(path, pair.write_review(&aligned, path)?);
        return Ok(());
    }
    let write = if args.missing { write_missing } else { write_pairs };
    args.destination.deliver(|out, format| write(out, &aligned, format))
}

fn write_missing(out: &mut dyn Write, rows: &[Alignment], format: Format) -> io::Result<()> {
    format.write(out, &["source", "target", "confidence", "id", "definition"], rows, |row| {
        let [target, id, definition] =
            [&row.target, &row.id, &row.definition].map(|text| text.clone().unwrap_or_default());
        vec![row.source.clone(), target, format!("{:.4}", row.confidence), id, definition]
    })
}

/// A source term with one of its hits.
#[derive(Serialize)]
struct AlignedPair<'a> {
    source: &'a str,
    target: &'a str,
    confidence: f32,
    origin: Origin,
}

fn write_pairs(out: &mut dyn Write, rows: &[Alignment], format: Format) -> io::Result<()> {
    let mut pairs = Vec::new();
    for Alignment { source, hits, .. } in rows {
        for hit in hits {
            let (target, confidence, origin) = (hit.term(), hit.confidence(), hit.origin());
            pairs.push(AlignedPair { source, target, confidence, origin });
        }
    }
    pairs.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
    let digits = if format == Format::Table { 2 } else { 4 };
    format.write(out, &["source", "target", "confidence"], &pairs, |pair| {
        vec![pair.source.into(), pair.target.into(), format!("{:.digits$}", pair.confidence)]
    })
}
