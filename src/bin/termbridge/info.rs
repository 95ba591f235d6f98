//! `termbridge info`.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use indicatif::DecimalBytes;
use serde_json::json;
use termbridge::{Index, Snapshot};

use crate::Outcome;
use crate::output::{self, ReportFormat, counted};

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
        ("terms", terms(&snapshot)),
        ("decisions", snapshot.decision_count().to_string()),
        ("model", model),
        ("pairs", pairs.join(", ")),
        ("size", DecimalBytes(snapshot.size_on_disk()).to_string()),
    ];
    let rows = rows.map(|(name, value)| vec![name.to_owned(), value]);
    let mut out = output::stdout();
    match args.format {
        ReportFormat::Table => output::write_table(&mut out, &[], &rows)?,
        ReportFormat::Tsv => rows.iter().try_for_each(|row| output::write_tsv(&mut out, row))?,
        ReportFormat::Json => {
            let report = json!({
                "concepts": snapshot.concept_count(),
                "terms": snapshot.term_counts().collect::<BTreeMap<_, _>>(),
                "decisions": snapshot.decision_count(),
                "model": snapshot.model(),
                "pairs": pairs,
                "bytes": snapshot.size_on_disk(),
            });
            output::write_json(&mut out, &report)?;
        }
    }
    Ok(out.flush()?)
}

fn terms(snapshot: &Snapshot) -> String {
    let counts: Vec<String> =
        snapshot.term_counts().map(|(lang, count)| format!("{count} {lang}")).collect();
    if counts.is_empty() { "none".to_owned() } else { counts.join(", ") }
}

/// Says on standard error what a command left in the index.
pub fn summarise(verb: &str, index: &Path) -> Outcome {
    let snapshot = Index::open(index)?.snapshot();
    eprintln!(
        "{verb} {}: {}; terms: {}",
        index.display(),
        counted(snapshot.concept_count(), "concept"),
        terms(&snapshot)
    );
    Ok(())
}
