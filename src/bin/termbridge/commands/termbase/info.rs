//! `termbridge info`.

use std::io::Write;
use std::path::PathBuf;

use indicatif::DecimalBytes;
use termbridge::{Index, Snapshot};

use crate::args::ReportFormat;
use crate::outcome::Outcome;
use crate::print;

/// Describe an index
#[derive(clap::Args)]
#[command(after_help = "Example:\n  termbridge info wind.tb --format json")]
pub struct Args {
    /// The index
    index: PathBuf,
    /// How to print it
    #[arg(long, value_enum, default_value_t)]
    format: ReportFormat,
}

pub fn run(args: Args) -> Outcome {
    let snapshot = Index::open(&args.index)?.snapshot();
    let pairs: Vec<String> = snapshot.ranked_pairs().map(|(a, b)| format!("{a}-{b}")).collect();
    let model = snapshot.model().map_or("none".to_owned(), |model| {
        format!("{} ({:.12}), {} dimensions", model.name(), model.fingerprint(), model.dimensions())
    });
    let rows = [
        ("concepts", snapshot.concept_count().to_string()),
        ("terms", print::term_counts(&snapshot)),
        ("decisions", snapshot.decision_count().to_string()),
        ("model", model),
        ("pairs", pairs.join(", ")),
        ("size", DecimalBytes(snapshot.size_on_disk()).to_string()),
    ];
    let rows = rows.into_iter().chain(overlap(&snapshot)?.map(|text| ("overlap", text)));
    let rows = rows.chain(snapshot.is_fast()?.then(|| ("encoding", "fast".to_owned())));
    let rows: Vec<_> = rows.map(|(name, value)| vec![name.to_owned(), value]).collect();
    let mut out = print::stdout();
    match args.format {
        ReportFormat::Table => print::write_table(&mut out, &[], &rows)?,
        ReportFormat::Tsv => rows.iter().try_for_each(|row| print::write_tsv(&mut out, row))?,
        ReportFormat::Json => print::write_json(&mut out, &snapshot.summary())?,
    }
    Ok(out.flush()?)
}

fn overlap(snapshot: &Snapshot) -> Outcome<Option<String>> {
    let mut pairs = Vec::new();
    for (a, b) in snapshot.ranked_pairs() {
        if let Some((of_a, of_b)) = snapshot.overlap(a, b)?.zip(snapshot.overlap(b, a)?) {
            pairs.push(format!("{:.0}% of {a} with {:.0}% of {b}", 100.0 * of_a, 100.0 * of_b));
        }
    }
    Ok((!pairs.is_empty()).then(|| pairs.join(", ")))
}
