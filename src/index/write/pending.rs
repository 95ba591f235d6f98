//! The changes that a writer has been given since its last commit.

use std::borrow::Cow;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::report::CommitReport;
use crate::error::Result;
use crate::store::{Budget, Commit, RecordId, Spool};
use crate::term::{Identity, Record, Term};

/// A decision teaches the ranking about as much as this many unpaired terms.
const DECISION_WEIGHT: usize = 8;

#[derive(Default)]
pub(crate) struct Pending {
    /// The added records, in the order given. `None` is a record that was withdrawn.
    added: Vec<Option<Added>>,
    spool: Spool,
    positions: FxHashMap<Identity, usize>,
    /// Committed records that are replaced or removed.
    pub removed: BTreeMap<RecordId, Record>,
    /// Concepts and decisions by their terms, in any letter case. Some may have changed since.
    by_term: FxHashMap<String, Vec<Identity>>,
    /// Concepts by their ids and handles. Some may have changed since.
    by_name: FxHashMap<String, Vec<Identity>>,
    /// What a concept's identity was, where a change gave it another.
    earlier: FxHashMap<Identity, Identity>,
    /// How to take back each step of the call that is under way.
    undo: Option<Vec<Undo>>,
}

#[derive(Clone)]
enum Added {
    /// A concept or a decision, which later steps read and change.
    Entry(Box<Record>),
    /// The place in the spool of an unpaired term, of which there may be millions.
    Unpaired(usize),
}

struct Undo {
    identity: Identity,
    added: Option<(usize, Option<Added>)>,
    removed: Option<(RecordId, Option<Record>)>,
}

/// A record, with the committed one of the same identity. Finding that is the only part of a
/// change that can fail, so a batch looks all up before it applies any.
pub(crate) struct Replacement {
    identity: Identity,
    record: Record,
    stored: Option<(RecordId, Record)>,
}

impl Replacement {
    pub fn new(commit: &Commit, record: Record) -> Result<Replacement> {
        let identity = record.identity();
        let stored = commit.find(identity)?.map(|id| Ok((id, commit.record(id)?))).transpose()?;
        Ok(Replacement { identity, record, stored })
    }
}

impl Added {
    fn entry(&self) -> Option<&Record> {
        if let Added::Entry(record) = self { Some(record) } else { None }
    }
}

impl Pending {
    pub fn new(budget: &Budget) -> Pending {
        Pending { spool: Spool::new(budget), ..Pending::default() }
    }

    pub fn added(&self) -> impl Iterator<Item = Cow<'_, Record>> {
        self.added.iter().flatten().map(|added| self.read(added))
    }

    /// The added concepts and decisions.
    pub fn entries(&self) -> impl Iterator<Item = &Record> {
        self.added.iter().flatten().filter_map(Added::entry)
    }

    fn read<'a>(&self, added: &'a Added) -> Cow<'a, Record> {
        match added {
            Added::Entry(record) => Cow::Borrowed(record),
            Added::Unpaired(at) => Cow::Owned(self.spool.get(*at)),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.positions.is_empty() && self.removed.is_empty()
    }

    /// Whether the next commit would add a record with this identity.
    #[cfg(feature = "formats")]
    pub fn has(&self, identity: Identity) -> bool {
        self.positions.contains_key(&identity)
    }

    /// At least the added concepts and decisions that have a term with this folded key.
    pub fn with_term(&self, folded: &str) -> impl Iterator<Item = &Record> {
        self.by_term.get(folded).into_iter().flatten().filter_map(|&identity| self.get(identity))
    }

    /// At least the added concepts that have this id or handle.
    pub fn with_name(&self, name: &str) -> impl Iterator<Item = &Record> {
        self.by_name.get(name).into_iter().flatten().filter_map(|&identity| self.get(identity))
    }

    fn get(&self, identity: Identity) -> Option<&Record> {
        self.added[*self.positions.get(&identity)?].as_ref()?.entry()
    }

    /// The records and tombstones that a commit would add.
    pub fn size(&self) -> usize {
        self.positions.len() + self.removed.len()
    }

    /// How far the changes outdate what has been learned.
    pub fn weight(&self) -> usize {
        let decisions = self.entries().filter(|record| matches!(record, Record::Decision(_)));
        self.size() + decisions.count() * (DECISION_WEIGHT - 1)
    }

    /// Each concept and decision as it was and as it will be.
    pub fn changes(&self) -> Vec<[Option<&Record>; 2]> {
        let entries = self.removed.iter().filter(|(_, record)| !record.is_unpaired());
        let mut removed: FxHashMap<Identity, (RecordId, &Record)> =
            entries.map(|(&id, record)| (record.identity(), (id, record))).collect();
        let mut changes = Vec::new();
        for record in self.entries() {
            let identity = (!removed.is_empty()).then(|| record.identity());
            let before = identity.and_then(|identity| {
                removed.remove(&identity).or_else(|| removed.remove(self.earlier.get(&identity)?))
            });
            changes.push([before.map(|(_, before)| before), Some(record)]);
        }
        let gone: BTreeMap<RecordId, &Record> = removed.into_values().collect();
        changes.extend(gone.into_values().map(|before| [Some(before), None]));
        changes
    }

    pub fn report(&self) -> CommitReport {
        let is_replaced =
            |old: &&Record| old.is_unpaired() && self.positions.contains_key(&old.identity());
        let unpaired = self.positions.len() - self.entries().count();
        let added = unpaired - self.removed.values().filter(is_replaced).count();
        let mut report = CommitReport { added, ..CommitReport::default() };
        for change in self.changes() {
            match change {
                [None, _] => report.added += 1,
                [Some(Record::Concept(_)), Some(_)] => report.replaced += 1,
                [Some(Record::Concept(_)), None] => report.removed += 1,
                _ => {}
            }
        }
        report
    }

    /// Runs `steps`, and takes them all back if one fails.
    pub fn all_or_nothing<T>(
        &mut self,
        steps: impl FnOnce(&mut Pending) -> Result<T>,
    ) -> Result<T> {
        self.undo = Some(Vec::new());
        let outcome = steps(self);
        let undo = self.undo.take().unwrap_or_default();
        if outcome.is_ok() {
            return outcome;
        }
        for Undo { identity, added, removed } in undo.into_iter().rev() {
            self.withdraw(identity);
            if let Some((at, record)) = added {
                self.positions.insert(identity, at);
                self.added[at] = record;
            }
            match removed {
                Some((id, Some(record))) => _ = self.removed.insert(id, record),
                Some((id, None)) => _ = self.removed.remove(&id),
                None => {}
            }
        }
        outcome
    }

    /// Notes that one concept is a change of another, for the report.
    pub fn follows(&mut self, identity: Identity, earlier: Identity) {
        self.earlier.insert(identity, self.earlier.get(&earlier).copied().unwrap_or(earlier));
    }

    /// The record with this identity, as the next commit would have it.
    pub fn current(&self, commit: &Commit, identity: Identity) -> Result<Option<Record>> {
        if let Some(&at) = self.positions.get(&identity) {
            return Ok(self.added[at].as_ref().map(|added| self.read(added).into_owned()));
        }
        let stored = commit.find(identity)?.filter(|id| !self.removed.contains_key(id));
        stored.map(|id| commit.record(id)).transpose()
    }

    pub fn remove(&mut self, replacement: Replacement) {
        self.prepare_undo(&replacement);
        self.withdraw(replacement.identity);
        self.removed.extend(replacement.stored);
    }

    /// Adds a record in place of any with its identity.
    pub fn put(&mut self, replacement: Replacement) {
        self.prepare_undo(&replacement);
        let Replacement { identity, record, stored } = replacement;
        if let Some((id, stored)) = stored {
            if stored.says_the_same_as(&record) {
                self.removed.remove(&id);
                self.withdraw(identity);
                return;
            }
            self.removed.insert(id, stored);
        }
        self.index(identity, &record);
        let at = *self.positions.entry(identity).or_insert(self.added.len());
        let earlier = self.added.get(at).and_then(Option::as_ref);
        if earlier.is_some_and(|earlier| self.read(earlier).says_the_same_as(&record)) {
            return;
        }
        let added = match record.is_unpaired() {
            true => Added::Unpaired(self.spool.push(&record)),
            false => Added::Entry(Box::new(record)),
        };
        match self.added.get_mut(at) {
            Some(earlier) => *earlier = Some(added),
            None => self.added.push(Some(added)),
        }
    }

    fn index(&mut self, identity: Identity, record: &Record) {
        let names = match record {
            Record::Concept(concept) => concept.names(),
            Record::Decision(_) => Vec::new(),
            Record::Candidate(_) | Record::Harvested(_) => return,
        };
        let terms = record.terms().iter().map(Term::folded).collect();
        for (map, keys) in [(&mut self.by_name, names), (&mut self.by_term, terms)] {
            for key in keys {
                let identities = map.entry(key).or_default();
                if identities.last() != Some(&identity) {
                    identities.push(identity);
                }
            }
        }
    }

    fn prepare_undo(&mut self, Replacement { identity, stored, .. }: &Replacement) {
        if let Some(undo) = &mut self.undo {
            let added = self.positions.get(identity).map(|&at| (at, self.added[at].clone()));
            let removed = stored.as_ref().map(|(id, _)| (*id, self.removed.get(id).cloned()));
            undo.push(Undo { identity: *identity, added, removed });
        }
    }

    fn withdraw(&mut self, identity: Identity) {
        if let Some(at) = self.positions.remove(&identity) {
            self.added[at] = None;
        }
    }
}
