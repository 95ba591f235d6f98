//! What a termbase says about the terms that are being mined.

use super::target_phrases::TargetPhrase;
use crate::corpus::termbase::{Termbase, are_one};
use crate::corpus::text::sentences::Text;
use crate::corpus::text::vocabulary::WordId;
use crate::term::Lang;

/// What people have said about one source term.
pub(super) struct MiningConstraints {
    pub approved: Vec<String>,
    pub rejected: Vec<String>,
}

impl MiningConstraints {
    pub fn new(source: &Termbase, target: &Termbase, term: &str) -> MiningConstraints {
        let entries = source.about(term);
        let mut approved: Vec<String> =
            entries.iter().flat_map(|entry| entry.translations.clone()).collect();
        let rejected: Vec<String> =
            entries.iter().flat_map(|entry| entry.rejected.clone()).collect();
        approved.retain(|own| !target.forbids(own) && !rejected.iter().any(|other| other == own));
        MiningConstraints { approved, rejected }
    }

    pub fn has(terms: &[String], option: &TargetPhrase, lang: &Lang) -> bool {
        terms.iter().any(|term| are_one(term, &option.text, lang))
    }
}

/// In a fixed order, so that sums come out the same each time.
pub(super) fn approved_pairs(termbase: &Termbase, texts: &[Text; 2]) -> Vec<[Vec<WordId>; 2]> {
    let pairs = termbase.entries().flat_map(|entry| {
        entry
            .translations
            .iter()
            .filter(|own| !entry.rejected.contains(own))
            .map(|own| [&entry.text, own])
    });
    let mut known: Vec<_> = pairs
        .filter_map(|[a, b]| Some([texts[0].vocabulary.find(a)?, texts[1].vocabulary.find(b)?]))
        .collect();
    known.sort_unstable();
    known
}
