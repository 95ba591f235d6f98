//! Reading and changing what self-training has learned about each term: its partner, and
//! the terms that compete for it.

use crate::error::Result;
use crate::store::TermId;
use crate::store::ranking::{Adaptation, AdaptedLanguage, Competition, TermState};

impl TermState {
    pub fn new(partner: Option<TermId>, squared_length: f32, foreign: f32) -> TermState {
        TermState { partner: partner.map_or(0, |id| id + 1), squared_length, foreign }
    }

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

    pub fn centres(&self) -> Result<[&[f32]; 2]> {
        Ok([self.source.centre.all()?, self.target.centre.all()?])
    }
}

impl AdaptedLanguage {
    pub fn partner(&self, id: Option<TermId>) -> Result<Option<TermId>> {
        Ok(id.map(|id| self.states.get(id)).transpose()?.flatten().and_then(TermState::partner))
    }
}
