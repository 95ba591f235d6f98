//! The concepts and decisions as the next commit would have them, to be read and changed in steps.

use std::borrow::Cow;

use crate::error::{ErrorKind, Result};
use crate::index::Snapshot;
use crate::index::rules::is_any_case_of;
use crate::index::write::pending::{Pending, Replacement};
use crate::store::{Commit, RecordId, Use};
use crate::term::{Concept, Decision, Identity, Record, Term, Verdict};

pub(crate) struct Ledger<'a> {
    pub commit: &'a Commit,
    pub pending: &'a mut Pending,
    pub reviewer: Option<String>,
}

/// What becomes of an acceptance when its concept no longer has both of its terms.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Orphans {
    /// A person took the term out, which is a later decision.
    Withdrawn,
    /// A file took the term out, and knows nothing of the review. The pair becomes a concept of its own.
    Kept,
}

impl Snapshot {
    /// Reads the termbase, or tries out changes that go nowhere.
    pub(crate) fn consult<T>(&self, steps: impl FnOnce(&mut Ledger<'_>) -> Result<T>) -> Result<T> {
        let pending = &mut Pending::default();
        steps(&mut Ledger { commit: &self.commit, pending, reviewer: None })
    }
}

impl Ledger<'_> {
    pub fn put(&mut self, record: Record) -> Result<()> {
        self.store(record, None)
    }

    /// Every concept and decision comes this way, and is held to the limits. An index of format 1 may have
    /// a concept that is past one. That `earlier` concept may be changed, but gain no term.
    pub fn store(&mut self, record: Record, earlier: Option<&Concept>) -> Result<()> {
        let is_no_larger = |earlier: &Concept| {
            let earlier = Record::Concept(earlier.clone());
            earlier.validate().is_err() && record.terms().len() <= earlier.terms().len()
        };
        match record.validate() {
            Err(error)
                if error.kind() != ErrorKind::LimitExceeded
                    || !earlier.is_some_and(is_no_larger) =>
            {
                Err(error.within(record.label()))
            }
            _ => Replacement::new(self.commit, record)
                .map(|replacement| self.pending.put(replacement)),
        }
    }

    pub fn remove(&mut self, record: Record) -> Result<()> {
        Replacement::new(self.commit, record).map(|replacement| self.pending.remove(replacement))
    }

    pub fn concept(&self, identity: Identity) -> Result<Option<Concept>> {
        Ok(self.pending.current(self.commit, identity)?.and_then(Record::into_concept))
    }

    /// The committed records that still stand, and then the pending ones.
    fn records<'r>(
        &self,
        committed: impl Iterator<Item = RecordId>,
        pending: impl Iterator<Item = &'r Record>,
    ) -> Result<Vec<Cow<'r, Record>>> {
        let standing = committed.filter(|id| !self.pending.removed.contains_key(id));
        let read = standing.map(|id| self.commit.record(id).map(Cow::Owned));
        read.chain(pending.map(|record| Ok(Cow::Borrowed(record)))).collect()
    }

    /// The records of a kind that have the term in any letter case. Of the committed records, only
    /// those that use it in this way are read.
    fn records_with(
        &self,
        term: &Term,
        way: fn(Use) -> bool,
        kind: fn(&&Record) -> bool,
    ) -> Result<Vec<Cow<'_, Record>>> {
        let ids = self.commit.lexicon(term.lang())?.records_with(term.text(), way)?;
        let pending = self.pending.with_term(&term.folded()).filter(kind);
        let mut records = self.records(ids.into_iter(), pending)?;
        records.retain(|record| {
            let terms = record.terms();
            terms.iter().any(|own| own.is_written_as(term))
                || terms.iter().any(|own| is_any_case_of(own, term))
        });
        Ok(records)
    }

    /// The concepts that have the term, in any letter case. Those that are pending are not copied.
    pub fn borrow_concepts_with(&self, term: &Term) -> Result<Vec<Cow<'_, Concept>>> {
        let records =
            self.records_with(term, Use::is_of_concept, |own| own.as_concept().is_some())?;
        let concept = |record| match record {
            Cow::Borrowed(record) => Record::as_concept(record).map(Cow::Borrowed),
            Cow::Owned(record) => record.into_concept().map(Cow::Owned),
        };
        Ok(records.into_iter().filter_map(concept).collect())
    }

    pub fn concepts_with(&self, term: &Term) -> Result<Vec<Concept>> {
        Ok(self.borrow_concepts_with(term)?.into_iter().map(Cow::into_owned).collect())
    }

    /// The concepts that have all of these terms as they are spelt.
    pub fn borrow_holders(&self, terms: &[Term]) -> Result<Vec<Cow<'_, Concept>>> {
        let mut concepts = self.borrow_concepts_with(self.rarest(terms)?)?;
        concepts.retain(|concept| concept.holds(terms));
        Ok(concepts)
    }

    pub fn holders(&self, terms: &[Term]) -> Result<Vec<Concept>> {
        Ok(self.borrow_holders(terms)?.into_iter().map(Cow::into_owned).collect())
    }

    /// The decisions that have the term, in any letter case.
    pub fn decisions_with(&self, term: &Term) -> Result<Vec<Decision>> {
        let records =
            self.records_with(term, Use::is_decided, |own| own.as_decision().is_some())?;
        Ok(records.into_iter().filter_map(|own| own.into_owned().into_decision()).collect())
    }

    /// The term that the fewest records have. A search for records with all the terms starts there,
    /// since one term may have a thousand decisions.
    pub fn rarest<'t>(&self, terms: &'t [Term]) -> Result<&'t Term> {
        if let [only] = terms {
            return Ok(only);
        }
        let count = |term: &Term| {
            let stored = self.commit.lexicon(term.lang())?.records_with(term.text(), |_| true)?;
            Ok(stored.len() + self.pending.count_with_term(&term.folded()))
        };
        let counts = terms.iter().map(count).collect::<Result<Vec<_>>>()?;
        Ok(&terms[(0..terms.len()).min_by_key(|&at| counts[at]).unwrap_or(0)])
    }

    /// The term in each letter case that a list, a host or a concept has. Of the terms of lists,
    /// only the committed ones are seen.
    pub fn stored_as(&self, term: &Term) -> Result<Vec<Term>> {
        let records =
            self.records_with(term, Use::is_listing, |own| !own.listed_terms().is_empty())?;
        let terms = records.iter().flat_map(|record| record.listed_terms());
        Ok(terms.filter(|own| is_any_case_of(own, term)).cloned().collect())
    }

    /// The least rarity of a term in the hosts that have it.
    pub fn rarity_of(&self, term: &Term) -> Result<Option<u8>> {
        let records = self.records_with(term, Use::is_offered, |own| own.rarity().is_some())?;
        Ok(records.iter().filter_map(|own| own.rarity()).min())
    }

    /// Whether a list or a concept has this very term.
    pub fn is_listed(&self, term: &Term) -> Result<bool> {
        let records = self.records_with(term, Use::is_offered, |own| own.as_concept().is_some())?;
        let listed = Record::Candidate(term.bare()).identity();
        Ok(records.iter().flat_map(|record| record.terms()).any(|own| own.is_same_as(term))
            || self.pending.current(self.commit, listed)?.is_some())
    }

    /// The concepts that have or had this id or handle.
    pub fn named(&self, name: &str) -> Result<Vec<Concept>> {
        let ids = self.commit.catalogued(|all| all.by_name.get(name))?;
        let records = self.records(ids, self.pending.with_name(name))?.into_iter();
        let has_it = |concept: &Concept| concept.names().iter().any(|own| own == name);
        Ok(records.filter_map(|own| own.into_owned().into_concept()).filter(has_it).collect())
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
        let records = self.records(
            ids,
            self.pending.entries().filter(|record| match record {
                Record::Concept(concept) => concept.sources().contains(source),
                _ => false,
            }),
        )?;
        Ok(records.into_iter().filter_map(|own| own.into_owned().into_concept()).collect())
    }

    /// Adds a term that a review gave to a concept. A sheet may give one concept hundreds, so the
    /// concept is copied only for the first, and is held to the limits again when the call ends.
    pub fn append(&mut self, identity: Identity, term: Term) -> Result<()> {
        let Some(term) = self.pending.append(identity, term) else { return Ok(()) };
        let Some(old) = self.concept(identity)? else { return Ok(()) };
        self.replace(&old, old.clone().with_term(term), Orphans::Kept).map(drop)
    }

    /// Puts one concept in the place of another, or just removes `old` if `new` has no terms.
    /// Returns the new concept as it is stored.
    pub fn replace(
        &mut self,
        old: &Concept,
        mut new: Concept,
        orphans: Orphans,
    ) -> Result<Concept> {
        let lost = old.terms_lacking_in(&new);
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
            self.store(Record::Concept(new.clone()), Some(old))?;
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
        Ok(new)
    }

    /// Makes a concept of a decision's two terms alone.
    pub(super) fn found_concept(&mut self, decision: &Decision) -> Result<()> {
        let is_stored = |identity| Ok(self.concept(identity)?.is_some());
        self.put(Record::Concept(Concept::of_decision(decision, is_stored)?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::index::tests::*;

    fn with_ledger(concepts: &[Concept], test: impl FnOnce(&mut Ledger<'_>) -> Result<()>) {
        let (_folder, mut writer) = committed(concepts.to_vec());
        writer.amend(crate::term::Action::Edit, test).unwrap();
    }

    fn all_spelt(concepts: Vec<Concept>) -> Vec<String> {
        concepts.iter().map(spelt).collect()
    }

    #[test]
    fn committed_and_pending_concepts_are_found_once_and_removed_ones_are_not() {
        let stored = [concept("1", "en:hub fr:moyeu"), concept("2", "en:Hub! en:boss")];
        with_ledger(&[&stored[..], &[concept("3", "en:hüb")]].concat(), |ledger| {
            let hub = term("en:hub");
            ledger.put(Record::Concept(concept("4", "en:hub de:Nabe")))?;
            ledger.put(Record::Concept(concept("5", "en:hub")))?;
            ledger.put(Record::Concept(concept("4", "en:hub de:Naben")))?;
            ledger.put(Record::Concept(concept("5", "en:yaw")))?;
            assert_eq!(
                all_spelt(ledger.concepts_with(&hub)?),
                ["hub moyeu", "Hub boss", "hub Naben"]
            );
            assert_eq!(all_spelt(ledger.holders(&[hub.clone(), term("fr:moyeu")])?), ["hub moyeu"]);
            assert_eq!(ledger.stored_as(&hub)?, ["en:hub", "en:Hub!", "en:hub"].map(term));

            ledger.remove(Record::Concept(stored[0].clone()))?;
            assert_eq!(all_spelt(ledger.holders(&[hub])?), ["hub Naben"]);
            assert_eq!(ledger.concept(stored[0].identity())?, None);
            assert_eq!(all_spelt(ledger.named("2")?), ["Hub boss"]);
            assert_eq!(all_spelt(ledger.named("5")?), ["yaw"]);
            Ok(())
        });
    }

    #[test]
    fn a_rejection_is_found_by_its_terms_but_does_not_store_them() {
        with_ledger(&[], |ledger| {
            let rejection = decision(Verdict::Rejected, "en:hub", "fr:noyau");
            ledger.put(Record::Decision(rejection.clone()))?;
            assert_eq!(ledger.decisions_with(&term("fr:Noyau"))?, [rejection]);
            assert_eq!(ledger.decisions_with(&term("en:noyau"))?, []);
            assert_eq!(ledger.stored_as(&term("fr:noyau"))?, []);
            Ok(())
        });
    }

    #[test]
    #[cfg(feature = "formats")]
    fn a_source_is_known_for_as_long_as_it_has_a_concept() {
        with_ledger(&[], |ledger| {
            assert!(!ledger.has_concepts());
            ledger.put(Record::Concept(concept("1", "en:yaw")))?;
            assert!(ledger.has_concepts());
            Ok(())
        });
        let hub = concept("1", "en:hub").with_source("old");
        with_ledger(std::slice::from_ref(&hub), |ledger| {
            assert!(
                ledger.has_concepts() && ledger.has_source("old")? && !ledger.has_source("new")?
            );
            ledger.remove(Record::Concept(hub.clone()))?;
            ledger.put(Record::Concept(concept("1", "en:yaw").with_source("new")))?;
            assert!(!ledger.has_source("old")? && ledger.has_source("new")?);
            assert_eq!(all_spelt(ledger.of_source("new")?), ["yaw"]);
            Ok(())
        });
    }

    #[test]
    fn an_acceptance_that_loses_its_concept_is_withdrawn_or_gets_another() {
        let (old, twin) =
            (concept("1", "en:hub fr:moyeu de:Nabe"), concept("2", "en:hub fr:moyeu"));
        for (stored, orphans, holders, decisions) in [
            (vec![old.clone()], Orphans::Withdrawn, 0, 2),
            (vec![old.clone()], Orphans::Kept, 1, 3),
            (vec![old.clone(), twin.clone()], Orphans::Withdrawn, 1, 3),
            (vec![old.clone(), twin], Orphans::Kept, 1, 3),
        ] {
            with_ledger(&stored, |ledger| {
                let accepted = decision(Verdict::Accepted, "en:hub", "fr:moyeu");
                let elsewhere = decision(Verdict::Accepted, "en:boss", "fr:moyeu");
                let rejected = decision(Verdict::Rejected, "de:Nabe", "fr:moyeu");
                for decision in [accepted.clone(), elsewhere, rejected] {
                    ledger.put(Record::Decision(decision))?;
                }
                ledger.replace(&old, concept("1", "en:hub de:Nabe"), orphans)?;
                assert_eq!(ledger.holders(&accepted.terms)?.len(), holders);
                assert_eq!(ledger.decisions_with(&term("fr:moyeu"))?.len(), decisions);
                Ok(())
            });
        }
    }

    #[test]
    fn half_of_a_reviewed_pair_does_not_outlive_the_other_half() {
        let note = crate::term::Field::new("note", "Kept");
        for (old, new, stays) in [
            ("en:hub+ fr:moyeu+", concept("1", "en:hub+"), false),
            ("en:hub+ fr:moyeu+", concept("1", "en:hub+").with_field(note), true),
            ("en:hub fr:moyeu+", concept("1", "en:hub"), true),
            ("en:hub+", concept("2", "en:hub+"), true),
        ] {
            with_ledger(&[concept("1", old)], |ledger| {
                ledger.replace(&concept("1", old), new.clone(), Orphans::Kept)?;
                let expected = if stays { vec![new] } else { Vec::new() };
                assert_eq!(ledger.concepts_with(&term("en:hub"))?, expected, "{old}");
                Ok(())
            });
        }
    }

    #[test]
    fn a_pair_that_founds_a_second_concept_leaves_the_first_alone() {
        with_ledger(&[], |ledger| {
            let accepted = decision(Verdict::Accepted, "en:hub", "fr:moyeu");
            ledger.found_concept(&accepted)?;
            ledger.found_concept(&accepted)?;
            let [first, second] = &ledger.holders(&accepted.terms)?[..] else { panic!() };
            assert_eq!(second.id, first.id.clone().map(|id| id + "0"));
            assert_eq!(first.source(), Some("review"));
            Ok(())
        });
    }

    #[test]
    fn a_pending_concept_is_not_found_by_a_name_that_it_has_lost() {
        let (_folder, mut writer) = committed([concept("1", "en:hub"), concept("2", "en:boss")]);
        writer.merge(["1", "2"]).unwrap();
        writer.add_concept(concept("1", "en:yaw")).unwrap();
        assert_eq!(writer.ledger().named("2").unwrap(), []);
    }
}
