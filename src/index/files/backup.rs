//! JSON Lines as a backup: the history beside the records, and the way back into a new index.

use crate::error::{Error, Result};
use crate::format::{self, BackupLine, ImportReport, Imported, ImportedConcept};
use crate::index::{Snapshot, Writer};
use crate::store::HistoryRows;
use crate::term::{Concept, HistoryLine, Record};

impl Snapshot {
    /// What a backup holds beside the records.
    pub(super) fn backup_lines(&self) -> impl Iterator<Item = Result<BackupLine>> {
        let rows = self.commit.records(0).filter_map(|record| match record {
            Ok((_, Record::Concept(concept))) if !concept.versions.is_empty() => {
                Some(Ok(BackupLine::Origin { of: concept.handle(), rows: concept.versions }))
            }
            other => other.err().map(Err),
        });
        rows.chain(self.commit.history().lines().map(|line| line.map(BackupLine::History)))
    }
}

impl Writer {
    /// Whether a file is a backup, and this index has no termbase or history that it would mix with.
    pub(super) fn can_restore(&mut self, file: &Imported) -> Result<bool> {
        let totals = &self.commit.manifest.totals;
        Ok(file.backup.is_some()
            && file.input.source.is_none()
            && totals.concepts + totals.decisions + self.pending.depth() == 0
            && self.ledger().next_change()? == 1)
    }

    /// Takes over a backup's records and history as they are, so no change is made.
    pub(super) fn restore(&mut self, file: &mut Imported) -> Result<ImportReport> {
        let mut backup = file.backup.take().unwrap_or_default();
        let history = whole_history(backup.history, HistoryRows::new(&self.budget))?;
        let concepts = file.concepts.drain(..).map(|entry| {
            let ImportedConcept { line, mut concept, has_source, .. } = entry;
            concept.source.take_if(|_| !has_source);
            let versions = backup.rows.remove(&concept.handle()).unwrap_or_default();
            (line, Record::Concept(Concept { versions, ..concept }))
        });
        self.pending.begin();
        let mut ledger = self.ledger();
        let put = |(line, record)| ledger.put(record).map_err(|error| format::at_line(error, line));
        let outcome = concepts.chain(file.records.drain(..)).try_for_each(put);
        self.pending.end(outcome.is_ok());
        outcome?;
        self.pending.history = history;
        Ok(std::mem::take(&mut file.report))
    }
}

/// Reads the lines of a history. Each change must have all of its steps, or an undo would take those
/// of the next for its own.
fn whole_history(lines: Vec<(u64, String)>, mut history: HistoryRows) -> Result<HistoryRows> {
    let (mut last, mut steps_due, end) = (0, 0, lines.last().map_or(0, |(line, _)| *line));
    for (line, json) in lines {
        let read: HistoryLine = serde_json::from_str(&json).map_err(|_| damaged(line))?;
        match (&read, steps_due) {
            (HistoryLine::Heading(heading), 0) if (last + 1..1 << 53).contains(&heading.change) => {
                (last, steps_due) = (heading.change, heading.steps);
            }
            (HistoryLine::Step(_), 1..) => steps_due -= 1,
            (HistoryLine::Reminder(_), 0) if last > 0 => {}
            _ => return Err(damaged(line)),
        }
        history.push(&read);
    }
    if steps_due > 0 { Err(damaged(end)) } else { Ok(history) }
}

fn damaged(line: u64) -> Error {
    let message = "the history is damaged or cut off here; export the backup again, or delete its \
        lines that start with {\"history\" to restore the rest";
    format::at_line(Error::invalid(message), line)
}
