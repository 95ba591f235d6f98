//! The pairs of terms that people have ruled on.

use std::collections::{BTreeMap, BTreeSet};

use crate::error::Result;
use crate::store::{Lexicon, RecordId, TermId};

/// The approved and the rejected translations of each source term.
#[derive(Clone, Debug, Default)]
pub(crate) struct DecidedPairs {
    approved: BTreeMap<TermId, Vec<TermId>>,
    rejected: BTreeMap<TermId, Vec<TermId>>,
}

impl DecidedPairs {
    /// Both directions, from the live records whose id is `since` or more.
    pub fn gather(lexicons: [&Lexicon; 2], since: RecordId) -> Result<[DecidedPairs; 2]> {
        let mut records = BTreeMap::<RecordId, [Vec<_>; 2]>::new();
        for (side, lexicon) in lexicons.into_iter().enumerate() {
            for used in lexicon.uses_since(since)? {
                if used.is_approved() || !used.is_listing() {
                    records.entry(used.record).or_default()[side].push(used);
                }
            }
        }
        let mut decided = [DecidedPairs::default(), DecidedPairs::default()];
        for uses in records.values().filter(|uses| !uses.iter().any(Vec::is_empty)) {
            for (side, DecidedPairs { approved, rejected }) in decided.iter_mut().enumerate() {
                for used in &uses[side] {
                    let pairs = if used.is_approved() { &mut *approved } else { &mut *rejected };
                    let others = uses[1 - side].iter().map(|other| other.term);
                    pairs.entry(used.term).or_default().extend(others);
                }
            }
        }
        for DecidedPairs { approved, rejected } in &mut decided {
            // An accepted pair is in its concept and in its decision.
            for right in approved.values_mut() {
                let mut seen = BTreeSet::new();
                right.retain(|&id| seen.insert(id));
            }
            for (id, wrong) in rejected {
                approved.entry(*id).and_modify(|right| right.retain(|id| !wrong.contains(id)));
            }
        }
        Ok(decided)
    }

    pub fn approved(&self, id: TermId) -> &[TermId] {
        self.approved.get(&id).map_or(&[], Vec::as_slice)
    }

    pub fn rejected(&self, id: TermId) -> &[TermId] {
        self.rejected.get(&id).map_or(&[], Vec::as_slice)
    }

    pub fn rejected_pairs(&self) -> impl Iterator<Item = [TermId; 2]> {
        self.rejected.iter().flat_map(|(&from, all)| all.iter().map(move |&to| [from, to]))
    }

    pub fn approved_pairs(&self) -> impl Iterator<Item = [TermId; 2]> {
        self.approved.iter().flat_map(|(&from, all)| all.iter().map(move |&to| [from, to]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rank::tests::{accept, id, rankers};
    use crate::{Model, Term};

    #[test]
    fn both_directions_have_each_decision_once() {
        let (_folder, [ranker, _]) = rankers(Model::none(), false, |writer| {
            writer.add_terms("fr", ["mât"]).unwrap();
            accept(writer, "hub", "moyeu");
            writer
                .reject(Term::new("en", "hub").unwrap(), Term::new("fr", "mât").unwrap())
                .unwrap();
        });
        let hub = id(&ranker.source, "hub");
        let [right, wrong] = ["moyeu", "mât"].map(|text| id(&ranker.target, text));
        let [onward, back] = DecidedPairs::gather([&ranker.source, &ranker.target], 0).unwrap();
        assert_eq!([onward.approved(hub), onward.rejected(hub)], [[right], [wrong]]);
        assert_eq!(Vec::from_iter(back.approved_pairs()), [[right, hub]]);
        assert_eq!(Vec::from_iter(back.rejected_pairs()), [[wrong, hub]]);
        assert!(back.rejected(right).is_empty() && back.approved(wrong).is_empty());
        let [later, _] = DecidedPairs::gather([&ranker.source, &ranker.target], 1000).unwrap();
        assert_eq!(later.approved_pairs().count(), 0);
    }
}
