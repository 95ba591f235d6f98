//! Writes review sheets, and never over one whose decisions the index lacks.

use crate::error::{Error, ErrorKind, Result};
use crate::format::{self, Input, Output, ReviewRow};
use crate::index::answer::Origin;
use crate::index::{Alignment, Pair, Snapshot};
use crate::remedy::Remedy;
use crate::term::Record;

impl Pair {
    /// Writes the rows of [`align`](Pair::align) or [`missing`](Pair::missing) as an xlsx or CSV
    /// sheet for a person to review, and returns their number. [`Writer::import`](crate::Writer::import)
    /// reads it back.
    ///
    /// Approved pairs are left out. It does not replace a sheet whose decisions the index lacks.
    pub fn write_review(&self, rows: &[Alignment], output: impl Into<Output>) -> Result<usize> {
        let output = output.into();
        keep_unread_decisions(&output, Some(&self.shared.snapshot))?;
        let is_open =
            |row: &&Alignment| row.hits.first().is_none_or(|hit| hit.origin() != Origin::Approved);
        let rows = rows.iter().filter(is_open).map(|row| ReviewRow {
            source: &row.source,
            source_lang: &row.lang,
            target_lang: row.hits.first().map_or(self.target(), |hit| hit.lang()),
            suggestion: row.hits.first().map(|hit| (hit.term(), hit.confidence())),
            runners_up: &row.runners_up,
            concept: row.concept.as_ref(),
            evidence: None,
        });
        let rows: Vec<ReviewRow<'_>> = rows.collect();
        format::write_review(&rows, &output).map(|()| rows.len())
    }
}

/// Refuses to replace a review sheet whose decisions the index lacks.
pub(crate) fn keep_unread_decisions(sheet: &Output, index: Option<&Snapshot>) -> Result<()> {
    if !sheet.path.is_file() || !has_unread_decisions(&Input::new(&sheet.path), index)? {
        return Ok(());
    }
    let path = sheet.path.display();
    let message =
        format!("{path} has decisions that are not in the index; remove it, or import it first");
    Err(Error::new(ErrorKind::AlreadyExists, message).with_remedy(Remedy::Import))
}

fn has_unread_decisions(sheet: &Input, index: Option<&Snapshot>) -> Result<bool> {
    let Ok(read) = format::read_glossary(sheet) else { return Ok(false) };
    let Some(Snapshot { commit, .. }) = index else { return Ok(read.report.decisions() > 0) };
    for decision in read.records.iter().filter(|record| matches!(record, Record::Decision(_))) {
        if commit.find(decision.identity())?.is_none() {
            return Ok(true);
        }
    }
    for (_, concept, term) in &read.additions {
        let stored = commit.find(*concept)?.map(|id| commit.record(id)).transpose()?;
        if stored.is_some_and(|stored| !stored.terms().iter().any(|own| own.is_spelt_as(term))) {
            return Ok(true);
        }
    }
    Ok(false)
}
