//! Concepts and decisions, by the page.

use std::ops::Range;

use super::snapshot::Snapshot;
use crate::error::Result;
use crate::store::RecordId;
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
        let ids = self.commit.catalogued(|all| Some(&all.concepts))?;
        let records = self.page(ids, positions)?.into_iter().filter_map(Record::into_concept);
        Ok(records.map(|concept| concept.without_versions()).collect())
    }

    /// The decisions at these positions, oldest first. Of those on one pair, only the last is kept.
    pub fn list_decisions(&self, positions: Range<usize>) -> Result<Vec<Decision>> {
        let ids = self.commit.catalogued(|all| Some(&all.decisions))?;
        let decisions = self.page(ids, positions)?.into_iter().filter_map(Record::into_decision);
        Ok(decisions.map(|decision| Decision { row: None, exact: false, ..decision }).collect())
    }

    fn page(&self, ids: impl Iterator<Item = RecordId>, at: Range<usize>) -> Result<Vec<Record>> {
        ids.skip(at.start).take(at.len()).map(|id| self.commit.record(id)).collect()
    }
}
