//! Taking the history, or one person's name, off the disk.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::error::{Error, Result};
use crate::index::Writer;
use crate::index::review::change::{self, reviewer_name};
use crate::index::write::pending::{OpenChange, Replacement};
use crate::store::HistoryRows;
use crate::term::{Action, Field, HistoryLine, Record};

/// Both calls commit, and [compact](Writer::compact) so that no file of the index keeps a copy.
/// Neither can be undone. Files that a repair has set aside in the index's folder are left alone.
impl Writer {
    /// Forgets every change so far. The concepts and decisions stay as they are.
    ///
    /// An import can then no longer tell an old sheet from a new one, or know what was removed.
    ///
    /// ```
    /// # use termbridge::{Model, Term, Writer};
    /// # let folder = tempfile::tempdir()?;
    /// # let mut writer = Writer::create(folder.path(), Model::none())?;
    /// writer.accept(Term::new("en", "hub")?, Term::new("fr", "moyeu")?)?;
    /// writer.purge_history()?;
    /// assert_eq!((writer.snapshot().history().count(), writer.snapshot().concept_count()), (0, 1));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn purge_history(&mut self) -> Result<()> {
        self.commit()?;
        // The purge takes a number, so that later changes reuse none.
        let (mut history, mut open) = (HistoryRows::whole(&self.budget), OpenChange::default());
        open.deed = Some((Action::Purge, None));
        change::lines(self.ledger().next_change()?, open, Vec::new())
            .for_each(|line| history.push(&line));
        self.rewrite(history, |record| {
            let mut concept = record.as_concept()?.clone();
            let count = concept.versions.extract_if(.., |own| own.export.is_some()).count();
            (count > 0).then_some(Record::Concept(concept))
        })
        .map(drop)
    }

    /// Takes a reviewer's name, in any letter case, out of the history, the decisions and the
    /// concepts. Returns the number of changes and records that had it. A name that is written
    /// inside a comment or a source's name stays.
    pub fn purge_reviewer(&mut self, name: &str) -> Result<usize> {
        let blank = || Error::invalid("the name is blank; give the reviewer's name");
        let name = reviewer_name(Some(name))?.ok_or_else(blank)?.to_lowercase();
        self.commit()?;
        let (mut history, mut changes) = (HistoryRows::whole(&self.budget), 0);
        for line in self.commit.history().lines() {
            let mut line = line?;
            if let HistoryLine::Heading(heading) = &mut line {
                changes += heading
                    .files
                    .extract_if(.., |file| file.to_lowercase().contains(&name))
                    .count();
                changes +=
                    usize::from(heading.who.take_if(|who| who.to_lowercase() == name).is_some());
            }
            history.push(&without_reviewer(&line, &name).unwrap_or(line));
        }
        Ok(changes + self.rewrite(history, |record| without_reviewer(record, &name))?)
    }

    /// Commits another history, and the records that `change` gives. Returns their number.
    fn rewrite(
        &mut self,
        history: HistoryRows,
        change: impl Fn(&Record) -> Option<Record>,
    ) -> Result<usize> {
        let mut replacements = Vec::new();
        for record in self.commit.records(0) {
            let old = record?.1;
            if let Some(new) = (!old.is_unpaired()).then(|| change(&old)).flatten() {
                replacements.push([
                    Replacement::new(&self.commit, old)?,
                    Replacement::new(&self.commit, new)?,
                ]);
            }
        }
        let count = replacements.len();
        for [old, new] in replacements {
            self.pending.remove(old);
            self.pending.put(new);
        }
        self.pending.history = history;
        self.compact().map(|_| count)
    }
}

/// A value without the fields that name a reviewer, if it has any. They may lie at any depth, and
/// in a reminder they have no type.
fn without_reviewer<T: Serialize + DeserializeOwned>(value: &T, name: &str) -> Option<T> {
    fn strip(value: &mut Value, name: &str) -> usize {
        let says = |field: &Value, key, text: &str| {
            field[key].as_str().is_some_and(|own| own.trim().to_lowercase() == text)
        };
        let is_stamp =
            |own: &mut Value| says(own, "name", Field::REVIEWED_BY) && says(own, "value", name);
        match value {
            Value::Array(items) => {
                let stamps = items.extract_if(.., is_stamp).count();
                stamps + items.iter_mut().map(|item| strip(item, name)).sum::<usize>()
            }
            Value::Object(parts) => parts.values_mut().map(|part| strip(part, name)).sum(),
            _ => 0,
        }
    }
    let mut value = json!(value);
    (strip(&mut value, name) > 0).then(|| serde_json::from_value(value).ok())?
}
