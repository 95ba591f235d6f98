//! `termbridge info`.

use std::path::PathBuf;

use indicatif::DecimalBytes;
use termbridge::Index;

use crate::args::{Format, ReportFormat};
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
    let mut rows = Vec::new();
    let mut add = |name: &str, value: String| rows.push(vec![name.to_owned(), value]);
    add("concepts", snapshot.concept_count().to_string());
    add("terms", print::term_counts(&snapshot));
    add("decisions", snapshot.decision_count().to_string());
    add("model", model);
    add("pairs", pairs.join(", "));
    add("size", DecimalBytes(snapshot.size_on_disk()).to_string());
    let mut overlaps = Vec::new();
    for (a, b) in snapshot.ranked_pairs() {
        if let Some((of_a, of_b)) = snapshot.overlap(a, b)?.zip(snapshot.overlap(b, a)?) {
            overlaps.push(format!("{:.0}% of {a} with {:.0}% of {b}", 100.0 * of_a, 100.0 * of_b));
        }
    }
    if !overlaps.is_empty() {
        add("overlap", overlaps.join(", "));
    }
    let background: Vec<&str> = snapshot.background_names().collect();
    if !background.is_empty() {
        add("background", background.join(", "));
    }
    let prepared = Vec::from_iter(snapshot.prepared_languages().map(ToString::to_string));
    if !prepared.is_empty() {
        add("prepared", prepared.join(", "));
    }
    if snapshot.is_fast()? {
        add("encoding", "fast".to_owned());
    }
    match args.format {
        ReportFormat::Table => print::table(&[], &rows),
        ReportFormat::Tsv => Ok(Format::Tsv.write(print::stdout(), &[], &rows, Vec::clone)?),
        ReportFormat::Json => print::json(&[snapshot.summary()]),
    }
}
