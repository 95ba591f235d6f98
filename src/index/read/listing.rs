//! Concepts and decisions, by the page and by id.

use std::ops::Range;

use super::snapshot::Snapshot;
use crate::error::Result;
use crate::term::{Concept, Decision, Record};

/// The first of these calls reads every record once. Later ones read only what they return, also
/// after a [reload](crate::Index::reload).
impl Snapshot {
    /// The concepts at these positions of [`concepts`](Snapshot::concepts).
    ///
    /// ```
    /// # use termbridge::{Concept, Model, Term, Writer};
    /// # let folder = tempfile::tempdir()?;
    /// # let mut writer = Writer::create(folder.path(), Model::none())?;
    /// writer.add_concept(Concept::new().with_id("7").with_term(Term::new("en", "hub")?))?;
    /// writer.commit()?;
    /// let snapshot = writer.snapshot();
    /// assert_eq!(snapshot.list_concepts(0..50)?, snapshot.concepts_with_id("7")?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn list_concepts(&self, positions: Range<usize>) -> Result<Vec<Concept>> {
        self.commit.catalogued(|all| &all.concepts, positions).map(concepts)
    }

    /// The concept with this id. There are several only if several sources use the id.
    pub fn concepts_with_id(&self, id: &str) -> Result<Vec<Concept>> {
        let found = self
            .commit
            .catalogued(|all| all.by_id.get(id).map_or(&[], Vec::as_slice), 0..usize::MAX);
        found.map(concepts)
    }

    /// The decisions at these positions, oldest first. Of those on one pair, only the last is kept.
    pub fn list_decisions(&self, positions: Range<usize>) -> Result<Vec<Decision>> {
        let records = self.commit.catalogued(|all| &all.decisions, positions)?.into_iter();
        let decision =
            |record| if let Record::Decision(found) = record { Some(found) } else { None };
        Ok(records.filter_map(decision).collect())
    }
}

fn concepts(records: Vec<Record>) -> Vec<Concept> {
    let concept = |record| if let Record::Concept(found) = record { Some(found) } else { None };
    records.into_iter().filter_map(concept).collect()
}
