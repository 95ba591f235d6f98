//! What a termbase says about the terms that are being mined.

use crate::corpus::termbase::Termbase;
use crate::corpus::text::sentences::Text;
use crate::corpus::text::vocabulary::WordId;
use crate::error::Result;
use crate::index::rules;
use crate::term::key::Keys;
use crate::term::{Closeness, Lang};

/// What people have said about one source term.
pub(super) struct MiningConstraints {
    pub approved: Vec<String>,
    rejected: Vec<String>,
}

impl MiningConstraints {
    pub fn new(source: &Termbase, target: &Termbase, term: &str) -> Result<MiningConstraints> {
        let rulings = source.rulings(term, target)?;
        let approved = rulings.answer.iter().map(|hit| hit.term().to_owned()).collect();
        Ok(MiningConstraints { approved, rejected: rulings.rejected })
    }

    /// Whether a phrase of the text is a form of an approved translation.
    pub fn approves(&self, phrase: &str, lang: &Lang) -> bool {
        self.approved.iter().any(|term| {
            let closeness = Keys::new(phrase, lang).closeness(&Keys::new(term, lang));
            closeness.is_some_and(|closeness| closeness <= Closeness::Inflection)
        })
    }

    /// Whether a phrase is rejected. A correction of an ending rejects one form and approves another.
    pub fn rejects(&self, phrase: &str, lang: &Lang) -> bool {
        let covers =
            |term: &String| rules::covers(&Keys::new(term, lang), &Keys::new(phrase, lang), false);
        self.rejected.iter().any(covers) && self.approved.iter().all(|term| term != phrase)
    }
}

/// The approved pairs whose words the texts have. They are sorted, so that sums come out the same
/// each time.
pub(super) fn approved_pairs(
    source: &Termbase,
    target: &Termbase,
    texts: &[Text; 2],
) -> Result<Vec<[Vec<WordId>; 2]>> {
    let mut known = Vec::new();
    for term in source.approved()? {
        let Some(words) = texts[0].vocabulary.find(term) else { continue };
        for hit in source.rulings(term, target)?.answer {
            if hit.matched().is_some_and(|(matched, _)| matched == term) {
                known.extend(texts[1].vocabulary.find(hit.term()).map(|own| [words.clone(), own]));
            }
        }
    }
    known.sort_unstable();
    Ok(known)
}
