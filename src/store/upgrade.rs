//! The one migration, which [`Commit::open`] applies for readers and writers alike.
//!
//! An index of format 1 may hold acceptances that have no date and are in no concept. Each gets its
//! concept here. Its terms may carry reviewers' comments that look like any other field, and those
//! are marked here. Both happen in memory, so opening writes nothing. The next commit stores the
//! concepts and marks the manifest as upgraded, after which opening has nothing to look for.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::commit::{Commit, Unwritten};
use super::ids::RecordId;
use super::segment::LanguageSlice;
use super::segment::terms::{TermTable, Use};
use crate::error::{ErrorKind, Result};
use crate::term::{
    Comments, Concept, Decision, Field, Identity, Lang, Record, Term, Verdict, hexadecimal,
};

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
        let identity = Decision::identity_of(&decision.terms);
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
            let decisions = self.readable_decisions()?;
            let (marked, new) = (self.mark_comments(&decisions)?, self.house(&decisions)?);
            self.manifest.totals.concepts += new.len();
            Arc::make_mut(&mut self.deleted).extend(marked.keys());
            let concepts = marked.into_values().chain(new).map(Record::Concept).collect();
            self.unwritten = Arc::new(Unwritten::after(&self, concepts)?);
        }
        self.manifest.upgraded = true;
        Ok(self)
    }

    /// A damaged record fails only the queries that need it. A repair migrates again.
    fn readable(&self, id: RecordId) -> Result<Option<Record>> {
        match self.record(id) {
            Err(error) if error.kind() == ErrorKind::Corrupt => Ok(None),
            record => record.map(Some),
        }
    }

    /// Goes by the tables of uses, since parsing every record of a large index takes seconds.
    fn readable_decisions(&self) -> Result<Vec<Decision>> {
        let mut decided = BTreeSet::new();
        for lang in self.languages() {
            let uses = self.lexicon(&lang)?.uses_since(0)?.into_iter();
            decided.extend(uses.filter(|used| used.is_decided()).map(|used| used.record));
        }
        let read = |id| Ok(self.readable(id)?.and_then(Record::into_decision));
        decided.into_iter().map(read).filter_map(Result::transpose).collect()
    }

    /// The concepts that have a term, in any letter case.
    fn concepts_with(&self, term: &Term) -> Result<Vec<(RecordId, Concept)>> {
        let ids = self.lexicon(term.lang())?.records_with(term.text(), Use::is_of_concept)?;
        let read = |id| Ok(self.readable(id)?.and_then(Record::into_concept).map(|own| (id, own)));
        ids.into_iter().map(read).filter_map(Result::transpose).collect()
    }

    /// The concepts whose terms carry a copy of a decision's comment, with those copies marked.
    fn mark_comments(&self, decisions: &[Decision]) -> Result<BTreeMap<RecordId, Concept>> {
        let (comments, mut marked) = (Comments::of(decisions), BTreeMap::new());
        for decision in decisions.iter().filter(|own| !own.fields.iter().all(Field::is_review)) {
            let concepts = self.concepts_with(&decision.terms[1])?.into_iter();
            marked.extend(
                concepts.filter_map(|(id, mut own)| comments.mark(&mut own).then_some((id, own))),
            );
        }
        Ok(marked)
    }

    /// A concept for each undated acceptance that is in none.
    fn house(&self, decisions: &[Decision]) -> Result<Vec<Concept>> {
        let (mut concepts, mut made) = (Vec::new(), FxHashMap::<_, Vec<Concept>>::default());
        for decision @ Decision { verdict, terms, .. } in decisions {
            let holds = |concept: &Concept| concept.holds(terms);
            if *verdict != Verdict::Accepted
                || decision.is_dated()
                || self.concepts_with(&terms[0])?.iter().any(|(_, own)| holds(own))
            {
                continue;
            }
            // One concept serves a pair that was accepted under both `en` and `en-GB`.
            let mut pair = terms.each_ref().map(Term::folded);
            pair.sort();
            let alike = made.entry(pair).or_default();
            if !alike.iter().any(holds) {
                let is_stored = |identity| Ok(self.find(identity)?.is_some());
                alike.push(Concept::of_decision(decision, is_stored)?);
                concepts.extend(alike.last().cloned());
            }
        }
        Ok(concepts)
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
            writer.amend(crate::term::Action::Add, |ledger| ledger.put(undated)).unwrap();
        }
        writer.commit().unwrap();
        let mut commit = super::Commit::clone(&writer.snapshot().commit);
        commit.manifest.upgraded = false;
        assert_eq!(commit.upgrade().unwrap().manifest.totals.concepts, 3);
    }
}
