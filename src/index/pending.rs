//! The changes that a writer has been given since its last commit.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::store::{Commit, RecordId};
use crate::term::{Identity, Record};

#[derive(Default)]
pub(super) struct Pending {
    /// In the order given. `None` is one that was withdrawn.
    added: Vec<Option<Record>>,
    positions: FxHashMap<Identity, usize>,
    /// Committed records that are replaced or removed.
    pub removed: BTreeMap<RecordId, Record>,
}

/// A record, with the committed one of the same identity. Finding that is the only part of a
/// change that can fail, so a batch looks all up before it applies any.
pub(super) struct Change {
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

    pub fn put(&mut self, Change { identity, record, stored }: Change) {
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
