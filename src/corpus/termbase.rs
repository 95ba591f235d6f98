//! Asks a termbase about the terms of texts, which are full of inflections.

use crate::error::Result;
use crate::index::Snapshot;
use crate::index::lookup::rulings::{Consultation, Rulings};
use crate::index::matching::stored_terms::{Match, StoredTerms};
use crate::store::Use;
use crate::term::Lang;
use crate::term::key::Keys;

/// One language of a termbase, if there is one.
pub(crate) struct Termbase(Option<(Snapshot, StoredTerms)>);

impl Termbase {
    pub fn new(snapshot: Option<&Snapshot>, lang: &Lang) -> Result<Termbase> {
        let ruled = snapshot.filter(|own| own.concept_count() + own.decision_count() > 0);
        let Some(snapshot) = ruled else { return Ok(Termbase(None)) };
        let terms = StoredTerms::new(lang.clone(), snapshot.commit.lexicon(lang)?);
        Ok(Termbase(Some((snapshot.clone(), terms))))
    }

    /// The terms that people have ruled on and the text is a form of, nearest first.
    fn forms(terms: &StoredTerms, keys: &Keys) -> Result<Vec<Match>> {
        let mut ruled = Vec::new();
        for found in terms.forms(keys)? {
            if terms.uses(found.id)?.iter().any(|used| !used.is_candidate()) {
                ruled.push(found);
            }
        }
        Ok(ruled)
    }

    pub fn approves(&self, text: &str) -> Result<bool> {
        let Some((_, terms)) = &self.0 else { return Ok(false) };
        for found in Termbase::forms(terms, &Keys::new(text, &terms.lang))? {
            if terms.uses(found.id)?.into_iter().any(Use::is_approved) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether the termbase forbids a text, by the nearest form of the text that a concept has.
    pub fn forbids(&self, text: &str) -> Result<bool> {
        let Some((_, terms)) = self.0.as_ref().filter(|(_, terms)| terms.lexicon.may_forbid())
        else {
            return Ok(false);
        };
        for found in Termbase::forms(terms, &Keys::new(text, &terms.lang))? {
            if terms.uses(found.id)?.into_iter().any(Use::is_listing) {
                return terms.forbids(found.id);
            }
        }
        Ok(false)
    }

    /// The approved and the rejected translations of a term, by the same rules as in a lookup.
    pub fn rulings(&self, text: &str, to: &Termbase) -> Result<Rulings> {
        let Some(((snapshot, source), (_, target))) = self.0.as_ref().zip(to.0.as_ref()) else {
            return Ok(Rulings::default());
        };
        let keys = Keys::new(text, &source.lang);
        Consultation { commit: &snapshot.commit, source, target, subject: None }
            .rulings(&keys, &Termbase::forms(source, &keys)?)
    }

    /// The terms that people have approved.
    pub fn approved(&self) -> Result<Vec<&str>> {
        let Some((_, terms)) = &self.0 else { return Ok(Vec::new()) };
        let mut approved = Vec::new();
        for id in 0..terms.lexicon.len() {
            if terms.uses(id)?.into_iter().any(Use::is_approved) {
                approved.push(terms.lexicon.text(id)?);
            }
        }
        Ok(approved)
    }
}
