//! Reading and changing what self-training has learned about each term: its partner, and its bids.

use crate::error::Result;
use crate::store::TermId;
use crate::store::ranking::{Adaptation, AdaptedLanguage, Bids, TermState};

impl TermState {
    pub fn new(partner: Option<TermId>, squared_length: f32, foreign: f32) -> TermState {
        TermState { partner: partner.map_or(0, |id| id + 1), squared_length, foreign }
    }

    pub fn partner(self) -> Option<TermId> {
        self.partner.checked_sub(1)
    }
}

impl Bids {
    /// Replaces any earlier bid of the same term.
    pub fn bid(&mut self, mut bidder: TermId, mut bid: f32) {
        if let Some(at) = (0..3).find(|&at| self.bidders[at] == bidder && self.bids[at] > 0.0) {
            self.bidders[at..].rotate_left(1);
            self.bids[at..].rotate_left(1);
            self.bids[2] = 0.0;
        }
        for (held, amount) in self.bidders.iter_mut().zip(&mut self.bids) {
            if bid > *amount {
                std::mem::swap(held, &mut bidder);
                std::mem::swap(amount, &mut bid);
            }
        }
        self.rest += bid;
    }

    /// The sum of the bids that count, and the highest bidder among them.
    pub fn of(&self, counts: impl Fn(TermId) -> Result<bool>) -> Result<(f32, Option<TermId>)> {
        let (mut total, mut highest) = (self.rest, None);
        for (&bidder, &bid) in self.bidders.iter().zip(&self.bids) {
            if bid > 0.0 && counts(bidder)? {
                total += bid;
                highest.get_or_insert(bidder);
            }
        }
        Ok((total, highest))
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
