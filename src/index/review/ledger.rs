//! The concepts and decisions as the next commit would have them, to be read and changed in steps.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::rules::is_any_case_of;
use crate::error::Result;
use crate::index::write::pending::{Pending, Replacement};
use crate::index::{Snapshot, Writer};
use crate::store::{Commit, Probe, RecordId, Use};
use crate::term::key::Keys;
use crate::term::{Concept, Decision, Identity, Record, Term, Verdict, hexadecimal};

pub(crate) struct Ledger<'a> {
    pub commit: &'a Commit,
    pub pending: &'a mut Pending,
    pub reviewer: Option<&'a str>,
}

/// What becomes of an acceptance when its concept no longer has both of its terms.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Orphans {
    /// A person took the term out, which is a later decision.
    Withdrawn,
    /// A file did, which knows nothing of the review. The pair becomes a concept of its own.
    Kept,
}

impl Writer {
    /// Changes concepts and decisions, all or nothing.
    pub(crate) fn amend<T>(
        &mut self,
        steps: impl FnOnce(&mut Ledger<'_>) -> Result<T>,
    ) -> Result<T> {
        let (commit, reviewer) = (&self.commit, self.reviewer.as_deref());
        self.pending.all_or_nothing(|pending| steps(&mut Ledger { commit, pending, reviewer }))
    }
}

impl Snapshot {
    /// Reads the termbase, or tries out changes that go nowhere.
    pub(crate) fn consult<T>(&self, steps: impl FnOnce(&mut Ledger<'_>) -> Result<T>) -> Result<T> {
        steps(&mut Ledger {
            commit: &self.commit,
            pending: &mut Pending::default(),
            reviewer: None,
        })
    }
}

impl Ledger<'_> {
    /// The source of the concepts that reviews make.
    pub const REVIEWS: &'static str = "review";

    pub fn put(&mut self, record: Record) -> Result<()> {
        Replacement::new(self.commit, record).map(|replacement| self.pending.put(replacement))
    }

    pub fn remove(&mut self, record: Record) -> Result<()> {
        Replacement::new(self.commit, record).map(|replacement| self.pending.remove(replacement))
    }

    pub fn concept(&self, identity: Identity) -> Result<Option<Concept>> {
        Ok(self.pending.current(self.commit, identity)?.and_then(Record::into_concept))
    }

    /// The committed records that still stand, and then the pending ones, each once.
    fn records<'r>(
        &self,
        committed: impl Iterator<Item = RecordId>,
        pending: impl Iterator<Item = &'r Record>,
    ) -> Result<Vec<Record>> {
        let standing = committed.filter(|id| !self.pending.removed.contains_key(id));
        let mut seen = FxHashSet::default();
        let pending = pending.filter(|&record| seen.insert(std::ptr::from_ref(record)));
        standing.map(|id| self.commit.record(id)).chain(pending.cloned().map(Ok)).collect()
    }

    /// The committed records that have the term, in any letter case and some other spellings.
    fn committed_with(&self, term: &Term, way: impl Fn(Use) -> bool) -> Result<BTreeSet<RecordId>> {
        let (lexicon, mut ids) = (self.commit.lexicon(term.lang())?, BTreeSet::new());
        for id in lexicon.find(Probe::Plain(&Keys::new(term.text(), term.lang()).plain))? {
            ids.extend(
                lexicon.uses(id)?.into_iter().filter(|&used| way(used)).map(|used| used.record),
            );
        }
        Ok(ids)
    }

    /// The concepts that have the term, in any letter case.
    pub fn concepts_with(&self, term: &Term) -> Result<Vec<Concept>> {
        let ids = self.committed_with(term, |used| used.is_in_concept() || used.is_forbidden())?;
        let records = self.records(ids.into_iter(), self.pending.with_term(&term.folded()))?;
        let has_it = |concept: &Concept| concept.terms.iter().any(|own| is_any_case_of(own, term));
        Ok(records.into_iter().filter_map(Record::into_concept).filter(has_it).collect())
    }

    /// The concepts that have all of these terms as they are spelt.
    pub fn holders(&self, terms: &[Term]) -> Result<Vec<Concept>> {
        let mut concepts = self.concepts_with(&terms[0])?;
        concepts.retain(|concept| concept.holds(terms));
        Ok(concepts)
    }

    /// The decisions that have the term, in any letter case.
    pub fn decisions_with(&self, term: &Term) -> Result<Vec<Decision>> {
        let ids = self.committed_with(term, Use::is_decided)?;
        let records = self.records(ids.into_iter(), self.pending.with_term(&term.folded()))?;
        let has_it = |found: &Decision| found.terms.iter().any(|own| is_any_case_of(own, term));
        Ok(records.into_iter().filter_map(Record::into_decision).filter(has_it).collect())
    }

    /// The term in each letter case that a list, a host or a concept has. Of the terms of lists,
    /// only the committed ones are seen.
    pub fn stored_as(&self, term: &Term) -> Result<Vec<Term>> {
        let ids = self.committed_with(term, Use::is_listing)?;
        let records = self.records(ids.into_iter(), self.pending.with_term(&term.folded()))?;
        let terms = records.iter().flat_map(Record::listed_terms);
        Ok(terms.filter(|own| is_any_case_of(own, term)).cloned().collect())
    }

    /// The concepts that have or had this id or handle.
    pub fn named(&self, name: &str) -> Result<Vec<Concept>> {
        let ids = self.commit.catalogued(|all| all.by_name.get(name))?;
        let records = self.records(ids, self.pending.with_name(name))?.into_iter();
        let has_it = |concept: &Concept| concept.names().iter().any(|own| own == name);
        Ok(records.filter_map(Record::into_concept).filter(has_it).collect())
    }

    #[cfg(feature = "formats")]
    pub fn has_concepts(&self) -> bool {
        self.commit.manifest.totals.concepts > 0
            || self.pending.entries().any(|record| matches!(record, Record::Concept(_)))
    }

    #[cfg(feature = "formats")]
    pub fn has_source(&self, source: &str) -> Result<bool> {
        let mut committed = self.commit.catalogued(|all| all.by_source.get(source))?;
        Ok(committed.any(|id| !self.pending.removed.contains_key(&id))
            || !self.of_source(source)?.is_empty())
    }

    /// The concepts that a source gave, or gave a part of.
    #[cfg(feature = "formats")]
    pub fn of_source(&self, source: &str) -> Result<Vec<Concept>> {
        let ids = self.commit.catalogued(|all| all.by_source.get(source))?;
        let is_of_it = |record: &&Record| matches!(record, Record::Concept(concept) if concept.sources().contains(source));
        let records = self.records(ids, self.pending.entries().filter(is_of_it))?;
        Ok(records.into_iter().filter_map(Record::into_concept).collect())
    }

    /// Puts one concept in the place of another, or takes that away if the new one has no terms.
    pub fn replace(&mut self, old: &Concept, mut new: Concept, orphans: Orphans) -> Result<()> {
        let lost: Vec<&Term> =
            old.terms.iter().filter(|term| new.position(term).is_none()).collect();
        // One half of a reviewed pair says nothing without the other.
        if !lost.is_empty()
            && new.fields.is_empty()
            && matches!(&new.terms[..], [last] if last.reviewed)
        {
            new.terms.clear();
        }
        new.group_by_language();
        if new.terms.is_empty() || new.identity() != old.identity() {
            self.remove(Record::Concept(old.clone()))?;
            self.pending.follows(new.identity(), old.identity());
        }
        if !new.terms.is_empty() {
            self.put(Record::Concept(new))?;
        }
        for term in lost {
            for decision in self.decisions_with(term)? {
                let was_here = decision.verdict == Verdict::Accepted && old.holds(&decision.terms);
                match orphans {
                    _ if !was_here || !self.holders(&decision.terms)?.is_empty() => {}
                    Orphans::Kept => self.found_concept(&decision)?,
                    Orphans::Withdrawn => self.remove(Record::Decision(decision))?,
                }
            }
        }
        Ok(())
    }

    /// Makes a concept of a decision's two terms alone.
    pub(super) fn found_concept(&mut self, decision: &Decision) -> Result<()> {
        let mut concept = Concept::new().with_source(Ledger::REVIEWS);
        for (at, term) in decision.terms.iter().enumerate() {
            concept.add_reviewed(term, if at == 0 { &[] } else { &decision.fields });
        }
        let mut id =
            format!("r{}", hexadecimal(&Record::Decision(decision.clone()).identity()[..6]));
        // The concept that this pair once made may live on with other terms.
        while self.concept(concept.clone().with_id(&id).identity())?.is_some() {
            id.push('0');
        }
        self.put(Record::Concept(concept.with_id(id)))
    }

    /// Gives a concept to each pair that the first release accepted without one.
    pub fn upgrade(&mut self) -> Result<()> {
        if self.commit.manifest.totals.decisions == 0 {
            return Ok(());
        }
        let ids = self.commit.catalogued(|all| Some(&all.undated_acceptances))?;
        for decision in self.records(ids, [].iter())?.into_iter().filter_map(Record::into_decision)
        {
            if self.holders(&decision.terms)?.is_empty() {
                self.found_concept(&decision)?;
            }
        }
        Ok(())
    }
}
