//! The changes that a writer has been given since its last commit.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::report::CommitReport;
use crate::error::Result;
use crate::store::{Budget, Commit, HistoryRows, RecordId, Spool};
use crate::term::{Action, Concept, Identity, Record, Reminder, Step, Term, limits};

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
    /// The positions of concepts and decisions by their terms, in any letter case. Some may have
    /// changed since.
    by_term: FxHashMap<String, BTreeSet<usize>>,
    /// The same for concepts by their ids and handles.
    by_name: FxHashMap<String, BTreeSet<usize>>,
    /// What a concept's identity was, where a change gave it another.
    earlier: FxHashMap<Identity, Identity>,
    /// One for each call that is under way, the outermost first.
    savepoints: Vec<Savepoint>,
    pub open: OpenChange,
    /// The changes that are complete.
    pub history: HistoryRows,
}

/// What the history will say of the change that is under way, beside its steps.
#[derive(Default)]
pub(crate) struct OpenChange {
    /// What the change's first call did, and who made it.
    pub deed: Option<(Action, Option<String>)>,
    pub files: Vec<String>,
    pub undoes: Option<u64>,
    pub conflicts: usize,
    pub reminders: Vec<Reminder>,
    /// As [`Pending::earlier`], for this change alone.
    earlier: FxHashMap<Identity, Identity>,
}

/// Each record that a call has touched, as it was before.
#[derive(Default)]
struct Savepoint {
    records: Vec<Undo>,
    touched: FxHashSet<Identity>,
    reminders: usize,
    /// The concepts that have grown in place.
    grown: FxHashSet<Identity>,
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
        Pending {
            spool: Spool::new(budget),
            history: HistoryRows::new(budget),
            ..Pending::default()
        }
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
    pub fn with_term<'a>(&'a self, folded: &str) -> impl Iterator<Item = &'a Record> + use<'a> {
        self.at(self.by_term.get(folded))
    }

    /// How many records [`with_term`](Self::with_term) may give.
    pub fn count_with_term(&self, folded: &str) -> usize {
        self.by_term.get(folded).map_or(0, BTreeSet::len)
    }

    /// At least the added concepts that have this id or handle.
    pub fn with_name(&self, name: &str) -> impl Iterator<Item = &Record> {
        self.at(self.by_name.get(name))
    }

    fn at<'a>(
        &'a self,
        positions: Option<&'a BTreeSet<usize>>,
    ) -> impl Iterator<Item = &'a Record> {
        positions.into_iter().flatten().filter_map(|&at| self.added[at].as_ref()?.entry())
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

    /// The number of calls that are under way.
    pub fn depth(&self) -> usize {
        self.savepoints.len()
    }

    /// Starts a call that can be taken back.
    pub fn begin(&mut self) {
        let reminders = self.open.reminders.len();
        self.savepoints.push(Savepoint { reminders, ..Savepoint::default() });
    }

    /// Ends the innermost call, and keeps or takes back what it did.
    pub fn end(&mut self, keeps: bool) {
        let Savepoint { records, reminders, .. } = self.savepoints.pop().unwrap_or_default();
        if !keeps {
            self.open.reminders.truncate(reminders);
            records.into_iter().for_each(|undo| self.restore(undo));
        } else if let Some(Savepoint { records: outer, touched, .. }) = self.savepoints.last_mut() {
            outer.extend(records.into_iter().filter(|undo| touched.insert(undo.identity)));
        }
        if self.savepoints.is_empty() {
            self.open = OpenChange::default();
        }
    }

    fn restore(&mut self, Undo { identity, added, removed }: Undo) {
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

    /// What the innermost call has done to people's records.
    pub fn steps(&self, commit: &Commit) -> Result<Vec<Step>> {
        let (mut steps, mut gone) = (Vec::<(Identity, Step)>::new(), FxHashMap::default());
        for undo in self.savepoints.last().iter().flat_map(|savepoint| &savepoint.records) {
            let before = match (&undo.added, &undo.removed) {
                (Some((_, added)), _) => added.as_ref().map(|own| self.read(own).into_owned()),
                (None, Some((id, None))) => Some(commit.record(*id)?),
                (None, _) => None,
            };
            let step = Step { before, after: self.current(commit, undo.identity)? };
            if step.before != step.after && step.records().all(|own| own.rarity().is_none()) {
                gone.extend(step.after.is_none().then_some((undo.identity, steps.len())));
                steps.push((undo.identity, step));
            }
        }
        // A concept that got another identity is one step, and not a removal with an addition.
        for at in 0..steps.len() {
            let earlier =
                self.open.earlier.get(&steps[at].0).filter(|_| steps[at].1.before.is_none());
            if let Some(from) = earlier.and_then(|earlier| gone.remove(earlier)) {
                steps[at].1.before = steps[from].1.before.take();
            }
        }
        let steps = steps.into_iter().map(|(_, step)| step);
        Ok(steps.filter(|step| step.records().next().is_some()).collect())
    }

    /// Notes that one concept is a change of another.
    pub fn follows(&mut self, identity: Identity, earlier: Identity) {
        for known in [&mut self.earlier, &mut self.open.earlier] {
            known.insert(identity, known.get(&earlier).copied().unwrap_or(earlier));
        }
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
        let at = *self.positions.entry(identity).or_insert(self.added.len());
        self.index(at, &record);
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

    /// Adds a review's term to a concept that the innermost call has already changed. Gives the
    /// term back if there is no such concept, or if it is full or would get another identity.
    pub fn append(&mut self, identity: Identity, term: Term) -> Option<Term> {
        let savepoint = self.savepoints.last_mut().filter(|own| own.touched.contains(&identity));
        if let Some((savepoint, &at)) = savepoint.zip(self.positions.get(&identity))
            && let Some(Added::Entry(record)) = &mut self.added[at]
            && let Record::Concept(Concept { id, terms, .. }) = &mut **record
            && terms.len() < limits::SYNONYMS.most
            && (id.is_some() || terms.iter().any(|own| !own.reviewed))
            && let Some(last) = terms.iter().rposition(|own| own.lang() == term.lang())
        {
            self.by_term.entry(term.folded()).or_default().insert(at);
            terms.insert(last + 1, term);
            savepoint.grown.insert(identity);
            return None;
        }
        Some(term)
    }

    /// The concepts that the innermost call has [appended](Self::append) to.
    pub fn grown(&self) -> impl Iterator<Item = &Record> {
        let grown = self.savepoints.last().into_iter().flat_map(|savepoint| &savepoint.grown);
        grown.filter_map(|identity| self.added[*self.positions.get(identity)?].as_ref()?.entry())
    }

    fn index(&mut self, at: usize, record: &Record) {
        let names = match record {
            Record::Concept(concept) => concept.names(),
            Record::Decision(_) => Vec::new(),
            Record::Candidate(_) | Record::Harvested(_) => return,
        };
        let terms = record.terms().iter().map(Term::folded).collect();
        for (map, keys) in [(&mut self.by_name, names), (&mut self.by_term, terms)] {
            keys.into_iter().for_each(|key| _ = map.entry(key).or_default().insert(at));
        }
    }

    fn prepare_undo(&mut self, Replacement { identity, stored, .. }: &Replacement) {
        if let Some(Savepoint { records, touched, .. }) = self.savepoints.last_mut()
            && touched.insert(*identity)
        {
            let added = self.positions.get(identity).map(|&at| (at, self.added[at].clone()));
            let removed = stored.as_ref().map(|(id, _)| (*id, self.removed.get(id).cloned()));
            records.push(Undo { identity: *identity, added, removed });
        }
    }

    fn withdraw(&mut self, identity: Identity) {
        if let Some(at) = self.positions.remove(&identity) {
            self.added[at] = None;
        }
    }
}
