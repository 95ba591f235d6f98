//! `termbridge align`.

use std::io::{self, Write};

use serde_json::json;
use termbridge::{Alignment, Concept, Hit, Pair};

use crate::args::{Destination, Format, PairArgs, probability};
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
    #[arg(long, value_name = "P", value_parser = probability)]
    min_confidence: Option<f32>,
    /// Give a row for each concept that lacks the target language, judged from all that it has
    #[arg(long)]
    missing: bool,
    #[command(flatten)]
    destination: Destination,
}

pub fn run(args: Args) -> Outcome {
    args.destination.check([], Some(&args.pair.index), true)?;
    let pair = args.pair.open()?.progress(print::progress_bars());
    let pair = args.min_confidence.into_iter().fold(pair, Pair::min_confidence);
    let aligned = if args.missing { pair.missing() } else { pair.align() }?;
    if let Some(path) = args.destination.sheet() {
        print::announce_sheet(path, pair.write_review(&aligned, path)?);
        return Ok(());
    }
    args.destination.deliver(|mut out, format| match args.missing {
        true => write_missing(&mut out, &aligned, format),
        false => write(&mut out, &aligned, format),
    })
}

fn write_missing(out: &mut impl Write, rows: &[Alignment], format: Format) -> io::Result<()> {
    let cells = |row: &Alignment| {
        let (target, confidence) =
            row.hits.first().map_or(("", 0.0), |hit| (hit.term(), hit.confidence()));
        let concept = row.concept.as_ref();
        let [id, definition] = [
            concept.and_then(Concept::id),
            concept.and_then(|concept| concept.definition(&row.lang)),
        ]
        .map(|text| text.unwrap_or_default().to_owned());
        vec![row.source.clone(), target.to_owned(), format!("{confidence:.4}"), id, definition]
    };
    match format {
        Format::Table => {
            let header = ["source", "target", "confidence", "id", "definition"];
            print::write_table(out, &header, &rows.iter().map(cells).collect::<Vec<_>>())
        }
        Format::Tsv => rows.iter().try_for_each(|row| print::write_tsv(out, &cells(row))),
        Format::Jsonl => rows.iter().try_for_each(|row| print::write_json(out, row)),
    }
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
            print::write_table(out, &["source", "target", "confidence"], &rows)
        }
        Format::Tsv => pairs.iter().try_for_each(|pair| print::write_tsv(out, &cells(pair, 4))),
        Format::Jsonl => pairs.iter().try_for_each(|(source, hit)| {
            let line = json!({
                "source": source,
                "target": hit.term(),
                "confidence": print::decimal(hit.confidence()),
                "origin": hit.origin(),
            });
            print::write_json(out, &line)
        }),
    }
}
