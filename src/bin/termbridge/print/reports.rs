//! What a command did, on standard error.

use std::path::Path;
use std::sync::Once;

use termbridge::{CommitReport, Degradation, Expansion, ImportReport, Index, Snapshot, Term};

use super::cells::{counted, one_line};
use super::remedies::with_remedies;
use crate::outcome::Outcome;

/// The most items of a list that are printed. More would bury the rest of the output.
const MOST_LISTED: usize = 20;

pub fn imported(report: &ImportReport) {
    let counts = [
        (report.concepts(), "concept"),
        (report.terms(), "term"),
        (report.decisions(), "decision"),
    ];
    let found = counts.into_iter().filter(|&(count, _)| count > 0);
    let read: Vec<String> = found.map(|(count, noun)| counted(count, noun)).collect();
    let read = if read.is_empty() { "nothing".to_owned() } else { read.join(", ") };
    report!("{}: read {read}", report.path().display());
    list(report.columns(), |columns| format!("columns: {columns:.2000}"));
    list(report.remarks(), |remark| with_remedies(remark, remark.remedies()));
}

/// Says what a query lost. The model's failure is told only the first time.
pub fn shortfalls(expansion: &Expansion) {
    static FAILURE: Once = Once::new();
    if let Some(first) = expansion.ignored.first() {
        report!("note: the query is too long, so its words from {first:?} on are not searched for");
    }
    let Some(Degradation { unknown, cause, .. }) = &expansion.degraded else { return };
    FAILURE.call_once(|| report!("note: queries are expanded without the model: {cause}"));
    if !unknown.is_empty() {
        report!("note: words that the index does not know: {}", one_line(&unknown.join(", ")));
    }
}

/// Warns of what a commit lost, and of the terms that the model could not encode whole.
pub fn warn(report: &CommitReport) {
    report.losses().iter().for_each(|loss| report!("warning: {loss}"));
    for (terms, fate) in [
        (report.truncated(), "truncated for encoding, and stored whole"),
        (report.unknown(), "unknown to the model, and found by spelling alone"),
    ] {
        if !terms.is_empty() {
            report!("{} {fate}:", counted(terms.len(), "term"));
            list(terms, |term: &Term| format!("{} {:.60}", term.lang(), term.text()));
        }
    }
}

/// Prints the first few items on standard error.
pub fn list<T>(items: &[T], show: impl Fn(&T) -> String) {
    items.iter().take(MOST_LISTED).for_each(|item| report!("  {}", one_line(&show(item))));
    if items.len() > MOST_LISTED {
        report!("  and {} more", items.len() - MOST_LISTED);
    }
}

pub fn announce_sheet(path: &Path, rows: usize) {
    report!("{}: {} to review", path.display(), counted(rows, "row"));
}

pub fn skipped(lines: &[String]) {
    lines.iter().for_each(|line| report!("skipped {}", one_line(line)));
}

pub fn term_counts(snapshot: &Snapshot) -> String {
    let counts: Vec<String> =
        snapshot.term_counts().map(|(lang, count)| format!("{count} {lang}")).collect();
    if counts.is_empty() { "none".to_owned() } else { counts.join(", ") }
}

/// Says on standard error what a command left in the index.
pub fn summarise(verb: &str, index: &Path) -> Outcome {
    let snapshot = Index::open(index)?.snapshot();
    let concepts = counted(snapshot.concept_count(), "concept");
    report!("{verb} {}: {concepts}; terms: {}", index.display(), term_counts(&snapshot));
    Ok(())
}
