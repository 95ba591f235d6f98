//! Records people's decisions on suggestions.

use crate::error::{Error, Result};
use crate::index::Writer;
use crate::index::write::pending::Change;
use crate::remedy::Remedy;
use crate::term::{Concept, Decision, Identity, Record, Term, Verdict};

impl Writer {
    /// Records that a person approves of two terms as translations of each other.
    pub fn accept(&mut self, a: Term, b: Term) -> Result<()> {
        self.put(vec![Decision::record(Verdict::Accepted, [a, b])?])
    }

    /// Records that two terms do not translate each other, so that neither is given for the other
    /// again. The later decision on a pair stands.
    pub fn reject(&mut self, a: Term, b: Term) -> Result<()> {
        self.put(vec![Decision::record(Verdict::Rejected, [a, b])?])
    }

    /// Adds a term to a stored concept, and changes nothing else in it. The term stays when the
    /// concept is imported again.
    pub fn accept_term(&mut self, concept: &Concept, term: Term) -> Result<()> {
        term.validate()?;
        let addition = self.addition(Record::Concept(concept.clone()).identity(), term)?;
        self.apply(addition);
        Ok(())
    }

    /// The part of accepting a term that can fail.
    pub(crate) fn addition(&self, identity: Identity, mut term: Term) -> Result<Addition> {
        let Some(Record::Concept(mut concept)) = self.pending.current(&self.commit, identity)?
        else {
            return Err(Error::invalid(
                "the concept is not in this index, or has changed; list the missing terms again",
            )
            .with_remedy(Remedy::Missing));
        };
        let mut overruled = Vec::new();
        for own in concept.terms() {
            let rejection = Record::Decision(Decision {
                verdict: Verdict::Rejected,
                terms: [own.clone(), term.clone()],
            });
            let standing = self.pending.current(&self.commit, rejection.identity())?;
            if standing.is_some_and(|standing| standing.says_the_same_as(&rejection)) {
                overruled.push(Change::new(&self.commit, rejection)?);
            }
        }
        term.reviewed = true;
        if !concept.terms().iter().any(|own| own.is_spelt_as(&term)) {
            concept.terms.push(term);
        }
        Ok(Addition { concept: Change::new(&self.commit, Record::Concept(concept))?, overruled })
    }

    pub(crate) fn apply(&mut self, Addition { concept, overruled }: Addition) {
        overruled.into_iter().for_each(|rejection| self.pending.remove(rejection));
        self.pending.put(concept);
    }
}

/// A concept with one more term, and the earlier rejections of that term.
pub(crate) struct Addition {
    concept: Change,
    overruled: Vec<Change>,
}
