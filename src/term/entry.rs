//! A concept with the outcome of people's decisions on it.

use super::concept::{Concept, Term};
use super::identity::{digest, hexadecimal};

/// `index/review/` works out an entry. Exports and the search for gaps only read entries.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub concept: Concept,
    /// The key by which an edited export finds the concept again: [`Concept::key`], followed by the
    /// [mark](Entry::mark) of each term that is withheld.
    pub key: String,
    /// The positions of the pairs of terms that were rejected, with the translation second.
    pub rejected: Vec<[usize; 2]>,
    /// The positions of the terms that a review approved, and another entry forbids.
    pub overruled: Vec<usize>,
}

impl Entry {
    pub fn new(concept: Concept, rejected: Vec<[usize; 2]>, overruled: Vec<usize>) -> Entry {
        let (key, concept) = (concept.key(), Concept { versions: Vec::new(), ..concept });
        let mut entry = Entry { concept, key, rejected, overruled };
        for at in 0..entry.concept.terms.len() {
            if entry.withholds(at) {
                entry.key += &Entry::mark(&entry.concept.terms[at]);
            }
        }
        entry
    }

    /// The concept's handle, with which a key starts.
    #[cfg(feature = "formats")]
    pub fn handle_in(key: &str) -> &str {
        key.split('-').next().unwrap_or(key)
    }

    /// Tells a term that an export left out from one that a person deleted.
    pub fn mark(term: &Term) -> String {
        format!("-x{}", hexadecimal(&digest((term.lang(), term.text()))[..2]))
    }

    /// Whether a term must be left out where an entry's terms all translate each other.
    pub fn withholds(&self, at: usize) -> bool {
        let is_rejected = self.rejected.iter().any(|&[_, target]| target == at);
        (is_rejected || self.overruled.contains(&at)) && !self.concept.terms[at].is_forbidden()
    }

    /// The concept without the terms that are withheld.
    pub fn approved(&self) -> Concept {
        let terms = self.concept.terms.iter().enumerate().filter(|&(at, _)| !self.withholds(at));
        let terms = terms.map(|(_, term)| term.clone()).collect();
        Concept { terms, ..self.concept.without_versions() }
    }

    #[cfg(feature = "formats")]
    pub fn rejects(&self, a: usize, b: usize) -> bool {
        self.rejected.contains(&[a, b]) || self.rejected.contains(&[b, a])
    }

    /// Keeps some of the terms.
    #[cfg(feature = "formats")]
    pub fn retain(&mut self, keeps: impl Fn(&Term) -> bool) {
        let kept: Vec<usize> =
            (0..self.concept.terms.len()).filter(|&at| keeps(&self.concept.terms[at])).collect();
        let moved = |at: usize| kept.binary_search(&at).ok();
        self.rejected =
            self.rejected.iter().filter_map(|&[a, b]| Some([moved(a)?, moved(b)?])).collect();
        self.overruled = self.overruled.iter().filter_map(|&at| moved(at)).collect();
        self.concept.terms.retain(keeps);
    }
}
