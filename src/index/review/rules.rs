//! What decisions mean. docs/review.md has the same rules as a table.

use rustc_hash::FxHashMap;

use crate::term::key::Keys;
use crate::term::{Closeness, Concept, Decision, Term, Verdict};

/// Decisions, found by the folded key of their first term.
#[derive(Default)]
pub(crate) struct Verdicts(FxHashMap<String, Vec<Decision>>);

impl FromIterator<Decision> for Verdicts {
    fn from_iter<I: IntoIterator<Item = Decision>>(decisions: I) -> Verdicts {
        let mut verdicts = Verdicts::default();
        for decision in decisions {
            verdicts.0.entry(decision.terms[0].folded()).or_default().push(decision);
        }
        verdicts
    }
}

impl Verdicts {
    /// The decisions on this pair, in either order and any letter case, and whether each has it
    /// in these very spellings.
    pub fn on<'a>(
        &'a self,
        a: &'a Term,
        b: &'a Term,
    ) -> impl Iterator<Item = (&'a Decision, bool)> {
        [[a, b], [b, a]].into_iter().filter(|_| !self.0.is_empty()).flat_map(|[first, second]| {
            self.0.get(&first.folded()).into_iter().flatten().filter_map(move |decision| {
                let [own, other] = &decision.terms;
                let is_exact = own.is_same_as(first) && other.is_same_as(second);
                (own.lang().accepts(first.lang()) && is_any_case_of(other, second))
                    .then_some((decision, is_exact))
            })
        })
    }

    /// Whether a pair that a concept has is no translation after all.
    ///
    /// A rejection that was typed in a letter case that is not stored covers the one that is,
    /// unless a person has accepted that one.
    pub fn rejects(&self, a: &Term, b: &Term) -> bool {
        let (mut is_covered, mut is_accepted) = (false, false);
        for (decision, is_exact) in self.on(a, b) {
            match decision.verdict {
                Verdict::Rejected if is_exact => return true,
                Verdict::Rejected => is_covered |= !decision.exact,
                Verdict::Accepted => is_accepted |= is_exact,
            }
        }
        is_covered && !is_accepted
    }

    /// The positions of each pair in a concept that is rejected, with the translation second.
    pub fn rejected_in(&self, concept: &Concept) -> Vec<[usize; 2]> {
        let mut pairs = Vec::new();
        for (from, source) in concept.terms.iter().enumerate().filter(|_| !self.0.is_empty()) {
            for decision in self.0.get(&source.folded()).into_iter().flatten() {
                let targets = concept.terms.iter().enumerate().filter(|&(to, target)| {
                    to != from
                        && decision.verdict == Verdict::Rejected
                        && is_any_case_of(&decision.terms[1], target)
                        && self.rejects(source, target)
                });
                pairs.extend(targets.map(|(to, _)| [from, to]));
            }
        }
        pairs
    }
}

pub(crate) fn is_any_case_of(a: &Term, b: &Term) -> bool {
    a.lang().accepts(b.lang()) && a.folded() == b.folded()
}

/// Whether the rejection of one form of a term keeps a suggestion from another. One of `hub` holds
/// for `hubs`, unless that is stored as a term of its own, and one of `hubs` says nothing of `hub`.
pub(crate) fn covers(rejected: &Keys, form: &Keys, is_stored: bool) -> bool {
    match form.closeness(rejected) {
        Some(Closeness::Exact | Closeness::Case) => true,
        Some(Closeness::Spelling) => !is_stored,
        Some(Closeness::Inflection) => !is_stored && form.plain.len() > rejected.plain.len(),
        Some(Closeness::Typo) | None => false,
    }
}

/// Whether a termbase's own entries forbid a term that only a review approved. `entries` are at
/// least those that have the term in any letter case.
pub(crate) fn is_overruled(term: &Term, entries: &[Concept]) -> bool {
    let own = || entries.iter().flat_map(|entry| &entry.terms).filter(|own| !own.reviewed);
    own().any(|own| own.is_forbidden() && is_any_case_of(own, term))
        && !own().any(|own| !own.is_forbidden() && own.is_same_as(term))
}

/// The concept that an accepted pair joins: the one that has its first term, or else its second.
///
/// Among homonyms none is chosen. Nor is one whose synonyms of that term came from reviews, since
/// two translations of one word need not mean the same.
pub(super) fn home<'a>(pair: &[Term; 2], holders: &'a [Vec<Concept>; 2]) -> Option<&'a Concept> {
    pair.iter().zip(holders).find_map(|(term, holders)| {
        let allows = |concept: &&Concept| {
            concept.terms.iter().any(|own| own.is_same_as(term) && !own.is_forbidden())
        };
        let [concept] = holders.iter().filter(allows).collect::<Vec<_>>()[..] else { return None };
        let synonyms = concept.recommended(&term.lang().base());
        (synonyms.len() == 1 || synonyms.iter().all(|own| !own.reviewed)).then_some(concept)
    })
}
