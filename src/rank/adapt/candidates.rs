//! Each term's best few candidates, which are all that the soft assignment sees.

use bytemuck::{Pod, Zeroable};

use super::decided::DecidedPairs;
use super::term_list::TermList;
use crate::error::Result;
use crate::math::Edge;
use crate::rank::features::catalogue::{Feature, Features};
use crate::rank::learned::overlap::Overlap;
use crate::rank::phrase::Phrase;
use crate::rank::ranker::Ranker;
use crate::rank::shortlist::{Reach, Retrieval};
use crate::store::{Budget, Scratch, TermId};

const ASSIGNABLE: usize = 8;

/// Best first, with their odds before the assignment. Places that are not taken have no odds.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct BestEdges([Edge; ASSIGNABLE]);

impl AsRef<[Edge]> for BestEdges {
    fn as_ref(&self) -> &[Edge] {
        &self.0[..self.0.partition_point(|edge| edge.odds > 0.0)]
    }
}

impl BestEdges {
    /// Those of a stored term, at the usual overlap.
    pub fn find(
        ranker: &Ranker,
        id: TermId,
        decided: &DecidedPairs,
        reach: Reach<'_>,
        lists: Option<[&TermList; 2]>,
    ) -> Result<BestEdges> {
        let mut best = BestEdges::zeroed();
        if !decided.approved(id).is_empty() || !ranker.source.is_live(id)? {
            return Ok(best);
        }
        let query = Phrase::stored(&ranker.source, id)?;
        let retrieval = Retrieval {
            accept: &|id| match lists {
                Some([_, target]) => Ok(target.is_live[id as usize]),
                None => ranker.target.is_live(id),
            },
            rejected: decided.rejected(id),
            reach,
            prepared: lists.map(|lists| lists.map(|list| &list.terms)),
        };
        let shortlist = ranker.shortlist(&query, &retrieval)?;
        let log_odds = |features: &Features| match ranker.adaptation {
            Some(_) => features[Feature::Odds],
            None => ranker.reranker(&query).plain.log_odds(features),
        };
        for (&to, features) in shortlist.ids.iter().zip(&shortlist.features) {
            best.offer(Edge { to, odds: log_odds(features).min(15.0).exp() });
        }
        Ok(best)
    }

    fn offer(&mut self, edge: Edge) {
        let at = self.0.partition_point(|held| held.odds >= edge.odds);
        if at < ASSIGNABLE {
            self.0[at..].rotate_right(1);
            self.0[at] = edge;
        }
    }

    /// The same edges with the odds that they have at this overlap.
    pub fn at_overlap(self, overlap: Overlap) -> BestEdges {
        let prior = overlap.log_prior().exp();
        BestEdges(self.0.map(|edge| Edge { odds: edge.odds * prior, ..edge }))
    }

    /// The best of the same edges for each of `targets` terms at their other end. `decided` is of
    /// that direction.
    pub fn reversed(
        rows: &[BestEdges],
        targets: usize,
        decided: &DecidedPairs,
        budget: &Budget,
    ) -> Scratch<BestEdges> {
        let mut reversed = Scratch::<BestEdges>::zeroed(budget, targets);
        for (from, edges) in (0..).zip(rows) {
            for edge in edges.as_ref().iter().filter(|edge| decided.approved(edge.to).is_empty()) {
                reversed[edge.to as usize].offer(Edge { to: from, ..*edge });
            }
        }
        reversed
    }
}
