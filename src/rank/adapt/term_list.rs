//! One language's terms, with what does not change from one round of self-training to the next.

use std::sync::Arc;

use super::decided::DecidedPairs;
use crate::error::Result;
use crate::rank::learned::overlap::Overlap;
use crate::rank::learned::prepared::PreparedTerms;
use crate::rank::learned::word_space::WordSpace;
use crate::rank::learned::{metric, units};
use crate::store::ranking::Synonyms;
use crate::store::{Budget, Lexicon, TermId, Use};

pub(super) struct TermList {
    pub lexicon: Lexicon,
    pub is_live: Vec<bool>,
    pub terms: Arc<PreparedTerms>,
    pub rarities: Vec<(u32, f32)>,
    pub centre: Vec<f32>,
    pub synonyms: Synonyms,
}

impl TermList {
    /// `space` is the pair's word space, and this language's side of it.
    pub fn read(
        lexicon: &Lexicon,
        dimensions: usize,
        space: (Option<&WordSpace<'_>>, usize),
        budget: &Budget,
    ) -> Result<TermList> {
        let terms = Arc::new(PreparedTerms::new(lexicon, space, budget)?);
        let is_live = live_table(lexicon)?;
        let live = Vec::from_iter((0..lexicon.len()).filter(|&id| is_live[id as usize]));
        Ok(TermList {
            rarities: units::rarities(live.iter().map(|&id| terms.units(id))),
            centre: metric::centre(lexicon, &live, dimensions)?,
            synonyms: Synonyms::gather(lexicon)?,
            lexicon: lexicon.clone(),
            is_live,
            terms,
        })
    }
}

/// Whether each term is live. A pass over a list asks this too often to go to the lexicon each time.
pub(super) fn live_table(lexicon: &Lexicon) -> Result<Vec<bool>> {
    (0..lexicon.len()).map(|id| lexicon.is_live(id)).collect()
}

/// The terms that an overlap is measured on: those of the two lists, without a glossary's.
///
/// A glossary's pairs would make any lists beside it look complete. But pairs that reviewers took
/// from the lists stay in, or accepting the best would make the others look hopeless.
#[derive(Clone, Copy)]
pub(super) struct Population {
    sizes: [usize; 2],
    approved: usize,
    known: Option<Overlap>,
}

impl Population {
    /// `stated` is the shorter list's overlap, if a user gave it.
    pub fn new(
        lists: [&TermList; 2],
        decided: [&DecidedPairs; 2],
        stated: Option<f32>,
    ) -> Result<Population> {
        let is_listed = |side: usize, id| lists[side].lexicon.is_used(id, Use::is_candidate);
        let (mut sizes, mut approved) = ([0; 2], [0; 2]);
        for side in [0, 1] {
            for id in (0..lists[side].lexicon.len()).filter(|&id| lists[side].is_live[id as usize])
            {
                let partners: &[TermId] = decided[side].approved(id);
                let mut has_listed_partner = false;
                for &partner in partners {
                    has_listed_partner |= is_listed(side, id)? && is_listed(1 - side, partner)?;
                }
                sizes[side] += usize::from(partners.is_empty() || has_listed_partner);
                approved[side] += usize::from(has_listed_partner);
            }
        }
        let known = stated.map(|share| Overlap::of_shorter(share, sizes));
        Ok(Population { sizes, approved: approved[0].min(approved[1]), known })
    }

    /// The population of the other direction, once this one's overlap has been `found`.
    pub fn reversed(self, found: Option<Overlap>) -> Population {
        let [source, target] = self.sizes;
        Population { sizes: [target, source], known: found.map(Overlap::reversed), ..self }
    }

    /// `pairs` gives the expected number of pairs that are not approved, under an overlap.
    pub fn overlap(self, pairs: impl Fn(Overlap) -> f32) -> Option<Overlap> {
        let estimate =
            || Overlap::estimate(self.sizes, |overlap| self.approved as f32 + pairs(overlap));
        (!self.sizes.contains(&0)).then(|| self.known.unwrap_or_else(estimate))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rank::tests::*;

    #[test]
    fn a_glossarys_pair_is_not_counted_and_one_from_the_lists_is() {
        let (_folder, [ranker, _]) = rankers(angles(), false, |writer| {
            writer.add_terms("en", ["at 1", "at 2"]).unwrap();
            writer.add_terms("fr", ["vers 1", "vers 2", "vers 3"]).unwrap();
            accept(writer, "at 1", "vers 1");
            accept(writer, "at 9", "vers 9");
        });
        let lexicons = [&ranker.source, &ranker.target];
        let lists =
            lexicons.map(|own| TermList::read(own, 2, (None, 0), &Budget::default()).unwrap());
        let decided = DecidedPairs::gather(lexicons, 0).unwrap();
        let found = Population::new(lists.each_ref(), decided.each_ref(), Some(0.75)).unwrap();
        assert_eq!((found.sizes, found.approved), ([2, 3], 1));
        assert_eq!(found.overlap(|_| 0.0), Some(Overlap { source: 0.75, target: 0.5 }));
    }

    #[test]
    fn an_overlap_is_estimated_once_for_both_directions_if_both_lists_have_terms() {
        let population = Population { sizes: [5, 10], approved: 2, known: None };
        let found = population.overlap(|_| 3.0).unwrap();
        // All five have a partner, and so have four fifths of three imagined terms.
        assert_near([found.source, found.target], [7.4 / 8.0, 3.7 / 8.0]);
        assert_eq!(population.reversed(Some(found)).overlap(|_| 0.0), Some(found.reversed()));
        assert_eq!(population.reversed(None).overlap(|_| 3.0), Some(found.reversed()));
        assert_eq!(Population { sizes: [0, 10], ..population }.overlap(|_| 0.0), None);
    }
}
