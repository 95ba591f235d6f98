//! How crowded a term's neighbourhood in the other language is.
//!
//! A hub is near many terms and the translation of none. CSLS (Conneau et al. 2018) and the
//! inverted softmax (Smith et al. 2017) both discount it, and both are
//! estimated here from a short list of neighbours.

use crate::error::Result;
use crate::math::Scored;
use crate::rank::phrase::Phrase;
use crate::store::ranking::Hubness;
use crate::store::{Lexicon, Search, TermId};

const CSLS_NEIGHBOURS: usize = 10;
const ISF_BETA: f32 = 30.0;
/// At this β, terms beyond the nearest few dozen add next to nothing to the softmax.
const NEIGHBOURS: Search = Search { limit: 32, ef: Some(48) };

impl Hubness {
    /// Measures a term against the live terms of a language, and returns the neighbours too.
    pub fn measure(own: &Lexicon, id: TermId, among: &Lexicon) -> Result<(Hubness, Vec<Scored>)> {
        Hubness::measure_with(own, id, among, &|id| among.is_live(id))
    }

    /// The same, with a quicker way to tell the live terms.
    pub fn measure_with(
        own: &Lexicon,
        id: TermId,
        among: &Lexicon,
        is_live: &impl Fn(TermId) -> Result<bool>,
    ) -> Result<(Hubness, Vec<Scored>)> {
        let neighbours = Phrase::stored(own, id)?.neighbours(among, NEIGHBOURS, is_live)?;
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

    /// The query's share of the softmax against that of all other terms. A stored query has been
    /// counted among those.
    pub fn log_odds(self, similarity: f32, is_stored: bool) -> f32 {
        let share = self.isf(similarity);
        let others = if is_stored { (1.0 - share.exp()).max(1e-4) } else { 1.0 };
        (share - others.ln()).clamp(-15.0, 8.0)
    }

    pub fn isf(self, similarity: f32) -> f32 {
        ISF_BETA * similarity - self.log_mass
    }
}
