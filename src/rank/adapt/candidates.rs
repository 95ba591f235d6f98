//! Each term's best few candidates, which are all that the soft assignment sees.

use bytemuck::{Pod, Zeroable};

use super::decided::DecidedPairs;
use super::term_list::TermList;
use crate::error::Result;
use crate::math::Edge;
use crate::rank::learned::overlap::Overlap;
use crate::rank::phrase::Phrase;
use crate::rank::ranker::Ranker;
use crate::rank::shortlist::{Reach, Retrieval};
use crate::store::{Budget, Lexicon, Scratch, TermId};

const ASSIGNABLE: usize = 8;

/// A term's candidates, best first, with their odds before the assignment. Places that are not taken have no odds.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct BestEdges([Edge; ASSIGNABLE]);

impl AsRef<[Edge]> for BestEdges {
    fn as_ref(&self) -> &[Edge] {
        &self.0[..self.0.partition_point(|edge| edge.odds > 0.0)]
    }
}

impl BestEdges {
    /// Whether the assignment looks for a partner for this term.
    pub fn are_wanted(source: &Lexicon, id: TermId, decided: &DecidedPairs) -> Result<bool> {
        Ok(decided.approved(id).is_empty() && source.is_live(id)?)
    }

    /// Finds a stored term's candidates, with their odds at the usual overlap.
    pub fn find(
        ranker: &Ranker,
        id: TermId,
        decided: &DecidedPairs,
        reach: Reach<'_>,
        targets: Option<&TermList>,
    ) -> Result<BestEdges> {
        let mut best = BestEdges::zeroed();
        let query = Phrase::stored(&ranker.source, id)?;
        let retrieval = Retrieval {
            accept: &|id| match targets {
                Some(targets) => Ok(targets.is_live[id as usize]),
                None => ranker.target.is_live(id),
            },
            rejected: decided.rejected(id),
            reach,
        };
        let shortlist = ranker.shortlist(&query, &retrieval)?;
        for (&to, features) in shortlist.ids.iter().zip(&shortlist.features) {
            let log_odds = ranker.unassigned_log_odds(&query, features);
            best.offer(Edge { to, odds: log_odds.min(15.0).exp() });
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

    /// The candidates that have higher odds than these.
    pub fn above(self, least: f32) -> BestEdges {
        BestEdges(self.0.map(|edge| if edge.odds > least { edge } else { Edge::zeroed() }))
    }

    /// These candidates, with the odds that they have at this overlap.
    pub fn at_overlap(self, overlap: Overlap) -> BestEdges {
        let prior = overlap.log_prior().exp();
        BestEdges(self.0.map(|edge| Edge { odds: edge.odds * prior, ..edge }))
    }

    /// Turns the edges round, and keeps the best few for each of the `targets` terms. `decided` is
    /// of the new direction.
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

#[cfg(test)]
mod tests {
    use super::*;

    fn best(edges: impl IntoIterator<Item = (u32, f32)>) -> BestEdges {
        let mut best = BestEdges::zeroed();
        edges.into_iter().for_each(|(to, odds)| best.offer(Edge { to, odds }));
        best
    }

    fn listed(edges: &BestEdges) -> Vec<(u32, f32)> {
        edges.as_ref().iter().map(|edge| (edge.to, edge.odds)).collect()
    }

    #[test]
    fn the_best_eight_are_kept_in_order() {
        let all = [3, 10, 1, 8, 5, 9, 4, 7, 6, 2].map(|n: u8| (n.into(), n.into()));
        assert_eq!(listed(&best(all)), [10, 9, 8, 7, 6, 5, 4, 3].map(|n: u8| (n.into(), n.into())));
        assert_eq!(listed(&best([(1, 2.0), (2, 2.0)])), [(1, 2.0), (2, 2.0)]);
    }

    #[test]
    fn reversed_edges_keep_their_odds() {
        let rows = [best([(0, 2.0), (1, 5.0)]), best([(0, 3.0)])];
        let reversed = BestEdges::reversed(&rows, 3, &DecidedPairs::default(), &Budget::default());
        let found = Vec::from_iter(reversed.iter().map(listed));
        assert_eq!(found, [vec![(1, 3.0), (0, 2.0)], vec![(0, 5.0)], vec![]]);
    }
}
