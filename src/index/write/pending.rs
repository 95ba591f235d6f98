//! The changes that a writer has been given since its last commit.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::report::CommitReport;
use crate::error::Result;
use crate::store::{Commit, RecordId};
use crate::term::{Identity, Record};

/// A decision teaches the ranking about as much as this many unpaired terms.
const DECISION_WEIGHT: usize = 8;

#[derive(Default)]
pub(crate) struct Pending {
    /// In the order given. `None` is one that was withdrawn.
    added: Vec<Option<Record>>,
    positions: FxHashMap<Identity, usize>,
    /// Committed records that are replaced or removed.
    pub removed: BTreeMap<RecordId, Record>,
}

/// A record, with the committed one of the same identity. Finding that is the only part of a
/// change that can fail, so a batch looks all up before it applies any.
pub(crate) struct Change {
    identity: Identity,
    record: Record,
    stored: Option<(RecordId, Record)>,
}

impl Change {
    pub fn new(commit: &Commit, record: Record) -> Result<Change> {
        let identity = record.identity();
        let stored = commit.find(identity)?.map(|id| Ok((id, commit.record(id)?))).transpose()?;
        Ok(Change { identity, record, stored })
    }
}

impl Pending {
    pub fn added(&self) -> impl Iterator<Item = &Record> {
        self.added.iter().flatten()
    }

    pub fn is_empty(&self) -> bool {
        self.positions.is_empty() && self.removed.is_empty()
    }

    #[cfg(feature = "formats")]
    pub fn has(&self, record: &Record) -> bool {
        self.positions.contains_key(&record.identity())
    }

    /// The records and tombstones that a commit would add.
    pub fn size(&self) -> usize {
        self.positions.len() + self.removed.len()
    }

    /// How far the changes outdate what has been learned.
    pub fn weight(&self) -> usize {
        let decisions = self.added().filter(|record| matches!(record, Record::Decision(_)));
        self.size() + decisions.count() * (DECISION_WEIGHT - 1)
    }

    pub fn report(&self) -> CommitReport {
        let replaces = |record: &&Record| self.positions.contains_key(&record.identity());
        let replaced: Vec<&Record> = self.removed.values().filter(replaces).collect();
        CommitReport {
            added: self.positions.len() - replaced.len(),
            replaced: replaced.iter().filter(|record| matches!(record, Record::Concept(_))).count(),
            ..CommitReport::default()
        }
    }

    /// The record with this identity, as the next commit would have it.
    pub fn current(&self, commit: &Commit, identity: Identity) -> Result<Option<Record>> {
        if let Some(&at) = self.positions.get(&identity) {
            return Ok(self.added[at].clone());
        }
        let stored = commit.find(identity)?.filter(|id| !self.removed.contains_key(id));
        stored.map(|id| commit.record(id)).transpose()
    }

    pub fn remove(&mut self, Change { identity, stored, .. }: Change) {
        self.withdraw(identity);
        self.removed.extend(stored);
    }

    /// Adds a record in place of any with its identity. What reviews gave to a concept stays.
    pub fn put(&mut self, mut change: Change) {
        let earlier = match (self.positions.get(&change.identity), &change.stored) {
            (Some(&at), _) => self.added[at].as_ref(),
            (None, Some((id, stored))) if !self.removed.contains_key(id) => Some(stored),
            _ => None,
        };
        if let (Record::Concept(concept), Some(Record::Concept(earlier))) =
            (&mut change.record, earlier)
        {
            concept.inherit(earlier);
        }
        self.set(change);
    }

    fn set(&mut self, Change { identity, record, stored }: Change) {
        if let Some((id, stored)) = stored {
            if stored.says_the_same_as(&record) {
                self.removed.remove(&id);
                self.withdraw(identity);
                return;
            }
            self.removed.insert(id, stored);
        }
        let at = *self.positions.entry(identity).or_insert(self.added.len());
        match self.added.get_mut(at) {
            Some(Some(earlier)) if earlier.says_the_same_as(&record) => {}
            Some(earlier) => *earlier = Some(record),
            None => self.added.push(Some(record)),
        }
    }

    fn withdraw(&mut self, identity: Identity) {
        if let Some(at) = self.positions.remove(&identity) {
            self.added[at] = None;
        }
    }
}
