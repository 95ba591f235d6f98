//! The one migration, which [`Commit::open`] applies for readers and writers alike.
//!
//! An index may hold acceptances that have no date and are in no concept. Each gets its concept
//! here, in memory, so opening writes nothing. The next commit stores those concepts and marks the
//! manifest as upgraded, after which opening has nothing to look for.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::commit::{Commit, Unwritten};
use super::ids::RecordId;
use super::segment::LanguageSlice;
use super::segment::terms::{TermTable, Use};
use crate::error::{ErrorKind, Result};
use crate::term::{Concept, Decision, Identity, Lang, Record, Term, Verdict, hexadecimal};

impl Concept {
    /// The source of the concepts that reviews make.
    pub(crate) const REVIEWS: &'static str = "review";

    /// A concept of a decision's two terms alone, under an id that no stored concept has.
    pub(crate) fn of_decision(
        decision: &Decision,
        is_stored: impl Fn(Identity) -> Result<bool>,
    ) -> Result<Concept> {
        let mut concept = Concept::new().with_source(Concept::REVIEWS);
        concept.add_reviewed(&decision.terms[0], &[]);
        concept.add_reviewed(&decision.terms[1], &decision.fields);
        let identity = Record::Decision(decision.clone()).identity();
        let mut id = format!("r{}", hexadecimal(&identity[..6]));
        // The concept that this pair once made may live on with other terms.
        while is_stored(concept.clone().with_id(&id).identity())? {
            id.push('0');
        }
        Ok(concept.with_id(id))
    }
}

impl Commit {
    pub(super) fn upgrade(mut self) -> Result<Commit> {
        if !self.manifest.upgraded && self.manifest.totals.decisions > 0 {
            let (mut concepts, mut made) = (Vec::new(), FxHashMap::<_, Vec<Concept>>::default());
            for acceptance in self.acceptances_without_concept()? {
                // One concept serves a pair that was accepted under both `en` and `en-GB`.
                let mut pair = acceptance.terms.each_ref().map(Term::folded);
                pair.sort();
                let alike = made.entry(pair).or_default();
                if !alike.iter().any(|concept| concept.holds(&acceptance.terms)) {
                    let is_stored = |identity| Ok(self.find(identity)?.is_some());
                    let concept = Concept::of_decision(&acceptance, is_stored)?;
                    concepts.push(Record::Concept(concept.clone()));
                    alike.push(concept);
                }
            }
            self.manifest.totals.concepts += concepts.len();
            self.unwritten = Arc::new(Unwritten::after(&self, concepts)?);
        }
        self.manifest.upgraded = true;
        Ok(self)
    }

    /// Goes by the tables of uses, since parsing every record of a large index takes seconds.
    fn acceptances_without_concept(&self) -> Result<Vec<Decision>> {
        let mut decided = BTreeSet::new();
        for lang in self.languages() {
            let uses = self.lexicon(&lang)?.uses_since(0)?.into_iter();
            decided.extend(uses.filter(|used| used.is_decided()).map(|used| used.record));
        }
        let mut acceptances = Vec::new();
        for id in decided {
            let record = match self.record(id) {
                // A damaged record fails only the queries that need it. A repair migrates again.
                Err(error) if error.kind() == ErrorKind::Corrupt => continue,
                record => record?,
            };
            if let Record::Decision(decision) = record
                && decision.verdict == Verdict::Accepted
                && !decision.is_dated()
                && !self.has_concept_of(&decision)?
            {
                acceptances.push(decision);
            }
        }
        Ok(acceptances)
    }

    fn has_concept_of(&self, Decision { terms, .. }: &Decision) -> Result<bool> {
        for id in self.lexicon(terms[0].lang())?.records_with(terms[0].text(), |_| true)? {
            if self.record(id)?.into_concept().is_some_and(|concept| concept.holds(terms)) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

impl Unwritten {
    fn after(commit: &Commit, records: Vec<Record>) -> Result<Unwritten> {
        let (mut unwritten, mut uses) = (Unwritten::default(), BTreeMap::<Lang, Vec<Use>>::new());
        for (id, record) in (commit.end()..).zip(records) {
            for term in record.terms() {
                let Some((term_id, variant)) = commit.lexicon(term.lang())?.locate(term)? else {
                    let what = format_args!("no segment has the accepted term {:?}", term.text());
                    return Err(commit.damaged(what));
                };
                let used = Use::new(term_id, term, id, &record, variant);
                uses.entry(term.lang().base()).or_default().push(used);
            }
            unwritten.identities.insert(record.identity(), id);
            unwritten.catalogue.add(id, &record);
            unwritten.records.insert(id, record);
        }
        let records = commit.end()..commit.end() + unwritten.records.len() as RecordId;
        for (lang, uses) in uses {
            let terms = TermTable::of_late_uses(commit.lexicon(&lang)?.variants().to_vec(), uses);
            let slice = LanguageSlice { records: records.clone(), terms, ..Default::default() };
            unwritten.slices.insert(lang, Arc::new(slice));
        }
        Ok(unwritten)
    }
}

#[cfg(test)]
mod tests {
    use crate::index::tests::*;
    use crate::term::{Record, Verdict};

    #[test]
    fn a_pair_that_was_accepted_under_two_tags_gets_one_concept() {
        let (_folder, mut writer) = committed([concept("1", "en:yaw fr:lacet")]);
        for [a, b] in [["en:hub", "fr:moyeu"], ["fr:moyeu", "en-GB:hub"], ["en:hub", "fr:Moyeu"]] {
            let undated = Record::Decision(decision(Verdict::Accepted, a, b));
            writer.amend(|ledger| ledger.put(undated)).unwrap();
        }
        writer.commit().unwrap();
        let mut commit = super::Commit::clone(&writer.snapshot().commit);
        commit.manifest.upgraded = false;
        assert_eq!(commit.upgrade().unwrap().manifest.totals.concepts, 3);
    }
}
