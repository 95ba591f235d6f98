//! What decisions mean. docs/review.md has the same rules as a table.

use std::borrow::Borrow;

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
    /// The decisions whose first term is this one, in any letter case and language.
    fn starting_with(&self, term: &Term) -> &[Decision] {
        // Folding is the costly part, and most terms have no decision.
        if self.0.is_empty() {
            return &[];
        }
        self.0.get(&term.folded()).map_or(&[], Vec::as_slice)
    }

    /// The decisions on this pair, in either order and any letter case, and whether each has it
    /// in these very spellings.
    pub fn on<'a>(
        &'a self,
        a: &'a Term,
        b: &'a Term,
    ) -> impl Iterator<Item = (&'a Decision, bool)> {
        [[a, b], [b, a]].into_iter().flat_map(|[first, second]| {
            self.starting_with(first).iter().filter_map(move |decision| {
                let [own, other] = &decision.terms;
                let is_exact = own.is_same_as(first) && other.is_same_as(second);
                (own.lang().accepts(first.lang()) && is_any_case_of(other, second))
                    .then_some((decision, is_exact))
            })
        })
    }

    /// Whether a pair that a concept has is no translation after all.
    ///
    /// A rejection that was typed in a letter case that is not stored covers the stored spelling,
    /// unless a person has accepted that spelling.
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
        for (from, source) in concept.terms.iter().enumerate() {
            for decision in self.starting_with(source) {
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

/// Whether a rejection for one form of a term holds for another form. A rejection for `hub` holds
/// for `hubs`, unless `hubs` is stored as a term of its own. A rejection for `hubs` says nothing
/// of `hub`.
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
pub(crate) fn is_overruled(term: &Term, entries: &[impl Borrow<Concept>]) -> bool {
    let own = || entries.iter().flat_map(|entry| &entry.borrow().terms).filter(|own| !own.reviewed);
    own().any(|own| own.is_forbidden() && is_any_case_of(own, term))
        && !own().any(|own| !own.is_forbidden() && own.is_same_as(term))
}

/// The concept that an accepted pair joins: the one that has its first term, or else its second.
///
/// Among homonyms no concept is chosen. Nor is a concept whose synonyms of the term came from
/// reviews, since two translations of one word need not mean the same.
pub(super) fn home<'a>(
    pair: &[Term; 2],
    holders: &'a [Vec<impl Borrow<Concept>>; 2],
) -> Option<&'a Concept> {
    pair.iter().zip(holders).find_map(|(term, holders)| {
        let allows = |concept: &&Concept| {
            concept.terms.iter().any(|own| own.is_same_as(term) && !own.is_forbidden())
        };
        let [concept] = holders.iter().map(Borrow::borrow).filter(allows).collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let synonyms = concept.recommended(&term.lang().base());
        (synonyms.len() == 1 || synonyms.iter().all(|own| !own.reviewed)).then_some(concept)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::index::tests::*;

    #[test]
    fn a_decision_is_found_in_either_order_and_any_letter_case() {
        let verdicts = Verdicts::from_iter([decision(Verdict::Accepted, "en:hub", "fr:moyeu")]);
        let exactness =
            |a, b| Vec::from_iter(verdicts.on(&term(a), &term(b)).map(|(_, is_exact)| is_exact));
        assert_eq!(exactness("en:hub", "fr:moyeu"), [true]);
        assert_eq!(exactness("fr:moyeu", "en-GB:hub"), [true]);
        assert_eq!(exactness("en:Hub", "fr:moyeu"), [false]);
        assert_eq!(exactness("en:hub", "fr:Moyeu"), [false]);
        for (a, b) in [("de:hub", "fr:moyeu"), ("en:hub", "es:moyeu"), ("en:hub", "fr:noyau")] {
            assert!(exactness(a, b).is_empty(), "{a} {b}");
        }
    }

    #[test]
    fn a_rejection_in_another_letter_case_counts_unless_it_is_exact_or_outranked() {
        let rejects = |decisions: &[&Decision]| {
            let verdicts = Verdicts::from_iter(decisions.iter().copied().cloned());
            verdicts.rejects(&term("en:hub"), &term("fr:moyeu"))
        };
        let loose = decision(Verdict::Rejected, "en:hub", "fr:Moyeu");
        let accepted = decision(Verdict::Accepted, "en:hub", "fr:moyeu");
        let same = Decision { exact: true, ..decision(Verdict::Rejected, "en:hub", "fr:moyeu") };
        assert!(rejects(&[&same]) && rejects(&[&loose]));
        assert!(rejects(&[&loose, &decision(Verdict::Accepted, "en:hub", "fr:MOYEU")]));
        assert!(!rejects(&[]) && !rejects(&[&accepted]) && !rejects(&[&loose, &accepted]));
        assert!(!rejects(&[&Decision { exact: true, ..loose }]));
    }

    #[test]
    fn the_rejected_pairs_of_a_concept_have_the_translation_second() {
        let verdicts = Verdicts::from_iter([
            decision(Verdict::Rejected, "fr:noyau", "en:hub"),
            decision(Verdict::Accepted, "en:hub", "fr:moyeu"),
            decision(Verdict::Rejected, "en:hub", "fr:Moyeu"),
            decision(Verdict::Rejected, "en:hub", "fr:pivot"),
        ]);
        assert_eq!(verdicts.rejected_in(&concept("1", "en:hub fr:moyeu fr:noyau")), [[2, 0]]);
    }

    #[test]
    fn a_rejection_covers_longer_forms_that_are_not_stored() {
        let keys = |text| Keys::new(text, &"en".parse().unwrap());
        for (rejected, form, expected) in [
            ("hub", "Hub", [true, true]),
            ("cafe", "café", [true, false]),
            ("hub", "hubs", [true, false]),
            ("hubs", "hub", [false, false]),
            ("rotated", "rotates", [false, false]),
            ("anemometer", "anemomter", [false, false]),
            ("hub", "yaw", [false, false]),
        ] {
            let covered = [false, true].map(|stored| covers(&keys(rejected), &keys(form), stored));
            assert_eq!(covered, expected, "{rejected} {form}");
        }
    }

    #[test]
    fn only_a_termbases_own_entry_overrules_a_review() {
        for (terms, expected) in [
            ("fr:noyau!", true),
            ("fr:Noyau! fr:noyau+ fr:moyeu", true),
            ("fr:noyau! fr:Noyau", true),
            ("fr:Noyau! fr:noyau", false),
            ("fr:noyau!+", false),
            ("fr:pivot! fr:Noyau", false),
        ] {
            assert_eq!(
                is_overruled(&term("fr:noyau"), &[concept("1", terms)]),
                expected,
                "{terms}"
            );
        }
    }

    #[test]
    fn an_accepted_pair_joins_the_one_concept_that_is_sure_to_mean_it() {
        let chosen = |of_source: &[&str], of_target: &[&str]| {
            let holders: [Vec<Concept>; 2] =
                [of_source, of_target].map(|all| all.iter().map(|one| concept("1", one)).collect());
            home(&[term("en:bank"), term("fr:rive")], &holders).map_or(String::new(), spelt)
        };
        assert_eq!(chosen(&["en:bank en:shore"], &["fr:rive"]), "bank shore");
        assert_eq!(chosen(&["en:bank+ de:Ufer+"], &[]), "bank Ufer");
        assert_eq!(chosen(&["en:bank de:Bank", "en:bank de:Ufer"], &["fr:rive"]), "rive");
        assert_eq!(chosen(&["en:bank! en:shore", "en:bank de:Ufer"], &[]), "bank Ufer");
        assert_eq!(chosen(&["en:bank en:shore+"], &[]), "");
    }
}
