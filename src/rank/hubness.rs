//! How crowded a term's neighbourhood in the other language is.
//!
//! A hub is near many terms and the translation of none. CSLS and the inverted softmax both
//! discount it, and both are estimated here from a short list of neighbours.

use bytemuck::{Pod, Zeroable};

use super::Phrase;
use crate::error::Result;
use crate::math::Scored;
use crate::store::{Lexicon, Search};

const CSLS_NEIGHBOURS: usize = 10;
const ISF_BETA: f32 = 30.0;
/// At this β, terms beyond the nearest few dozen add next to nothing to the softmax.
const NEIGHBOURS: Search = Search { limit: 32, breadth: Some(48) };

#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Hubness {
    /// The mean similarity of the nearest neighbours.
    mean: f32,
    /// The log of the sum of `exp(β × similarity)`.
    log_mass: f32,
}

impl Hubness {
    /// Measures a phrase against the live terms of a language, and returns the neighbours too.
    pub fn measure(phrase: &Phrase, among: &Lexicon) -> Result<(Hubness, Vec<Scored>)> {
        let neighbours = phrase.neighbours(among, NEIGHBOURS, &|id| among.is_live(id))?;
        Ok((Hubness::of(&neighbours), neighbours))
    }

    /// `neighbours` are best first.
    pub fn of(neighbours: &[Scored]) -> Hubness {
        let Some(best) = neighbours.first() else {
            return Hubness::default();
        };
        let nearest = &neighbours[..neighbours.len().min(CSLS_NEIGHBOURS)];
        let mass: f32 =
            neighbours.iter().map(|near| (ISF_BETA * (near.score - best.score)).exp()).sum();
        Hubness {
            mean: nearest.iter().map(|near| near.score).sum::<f32>() / nearest.len() as f32,
            log_mass: ISF_BETA * best.score + mass.ln(),
        }
    }

    pub fn csls(self, similarity: f32, query: Hubness) -> f32 {
        2.0 * similarity - self.mean - query.mean
    }

    pub fn isf(self, similarity: f32) -> f32 {
        ISF_BETA * similarity - self.log_mass
    }
}
