//! Reading and changing what self-training has learned about each term: its partner, and
//! the terms that compete for it.

use crate::error::Result;
use crate::math::VectorRef;
use crate::store::TermId;
use crate::store::ranking::{Adaptation, AdaptedLanguage, Competition, TermState};

impl TermState {
    pub fn partner(self) -> Option<TermId> {
        self.partner.checked_sub(1)
    }
}

impl Competition {
    /// Gives a competing term its odds, in place of any that it had.
    pub fn set(&mut self, mut term: TermId, mut odds: f32) {
        if let Some(at) = (0..3).find(|&at| self.terms[at] == term && self.odds[at] > 0.0) {
            self.terms[at..].rotate_left(1);
            self.odds[at..].rotate_left(1);
            self.odds[2] = 0.0;
        }
        for (held_term, held_odds) in self.terms.iter_mut().zip(&mut self.odds) {
            if odds > *held_odds {
                std::mem::swap(held_term, &mut term);
                std::mem::swap(held_odds, &mut odds);
            }
        }
        self.rest += odds;
    }

    /// The competing terms that are kept apart.
    pub fn strongest(self) -> impl Iterator<Item = TermId> {
        self.terms.into_iter().zip(self.odds).filter(|&(_, odds)| odds > 0.0).map(|(term, _)| term)
    }

    /// The sum of the odds of the competing terms that count, and the strongest of those terms.
    pub fn among(&self, counts: impl Fn(TermId) -> Result<bool>) -> Result<(f32, Option<TermId>)> {
        let (mut total, mut strongest) = (self.rest, None);
        for (&term, &odds) in self.terms.iter().zip(&self.odds) {
            if odds > 0.0 && counts(term)? {
                total += odds;
                strongest.get_or_insert(term);
            }
        }
        Ok((total, strongest))
    }
}

impl Adaptation {
    pub fn reversed(self) -> Adaptation {
        Adaptation { source: self.target, target: self.source, ..self }
    }

    /// Measures a source term that has this vector, and these keys of n-grams and pieces.
    pub fn term_state(
        &self,
        vector: Option<VectorRef<'_>>,
        units: &[u32],
        partner: Option<TermId>,
    ) -> Result<TermState> {
        let centre = self.source.centre.all()?;
        Ok(TermState {
            partner: partner.map_or(0, |id| id + 1),
            squared_length: self.metric.squared_length(vector.as_slice(), centre)?,
            foreign: self.source.units.foreignness(units, &self.target.units)?,
        })
    }

    pub fn centres(&self) -> Result<[&[f32]; 2]> {
        Ok([self.source.centre.all()?, self.target.centre.all()?])
    }
}

impl AdaptedLanguage {
    /// The other term of a stored term's training pair.
    pub fn partner(&self, id: Option<TermId>) -> Result<Option<TermId>> {
        Ok(id.map(|id| self.states.get(id)).transpose()?.flatten().and_then(TermState::partner))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_three_strongest_terms_are_kept_apart_and_can_be_replaced_or_left_out() {
        let mut all = Competition::default();
        for (term, odds) in [(1, 2.0), (2, 8.0), (3, 1.0), (4, 4.0)] {
            all.set(term, odds);
        }
        assert_eq!((all.terms, all.odds, all.rest), ([2, 4, 1], [8.0, 4.0, 2.0], 1.0));
        assert_eq!(all.among(|_| Ok(true)).unwrap(), (15.0, Some(2)));
        assert_eq!(all.among(|term| Ok(term != 2)).unwrap(), (7.0, Some(4)));
        all.set(2, 3.0);
        assert_eq!((all.terms, all.odds, all.rest), ([4, 2, 1], [4.0, 3.0, 2.0], 1.0));
        all.set(4, 0.0);
        assert_eq!(all.among(|_| Ok(true)).unwrap(), (6.0, Some(2)));
        assert_eq!(Competition::default().among(|_| Ok(true)).unwrap(), (0.0, None));
    }
}
