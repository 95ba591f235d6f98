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
pub(crate) const NEIGHBOURS: Search = Search { limit: 32, ef: Some(48) };

impl Hubness {
    /// A stored term's nearest neighbours among the live terms of another language, best first.
    pub fn neighbours(own: &Lexicon, id: TermId, among: &Lexicon) -> Result<Vec<Scored>> {
        Phrase::stored(own, id)?.neighbours(among, NEIGHBOURS, &|id| among.is_live(id))
    }

    /// The hubness of a term that has these neighbours, best first.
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rank::tests::assert_near;

    #[test]
    fn the_mean_is_of_ten_neighbours_and_the_mass_of_all() {
        let scores = [[0.5; 5], [0.4; 5], [0.3; 5]].concat();
        let hubness =
            Hubness::of(&Vec::from_iter(scores.iter().map(|&score| Scored { id: 0, score })));
        let mass: f32 = scores.iter().map(|score| (30.0 * score).exp()).sum();
        assert_near([hubness.mean, hubness.log_mass - mass.ln()], [0.45, 0.0]);
        assert_eq!(Hubness::of(&[]), Hubness::default());
    }

    #[test]
    fn a_stored_query_is_taken_out_of_the_mass_that_it_is_compared_with() {
        // The query has a quarter of the mass.
        let hubness = Hubness { mean: 0.0, log_mass: 15.0 + 4f32.ln() };
        let odds = [false, true].map(|is_stored| hubness.log_odds(0.5, is_stored).exp());
        assert_near(odds, [1.0 / 4.0, 1.0 / 3.0]);
        assert_eq!([-1.0, 1.0].map(|cosine| hubness.log_odds(cosine, false)), [-15.0, 8.0]);
    }
}
