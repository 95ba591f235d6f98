//! A soft one-to-one assignment of one language's terms to the other's. A term's bid for a
//! candidate is its message in `math::bids`.

use super::decided::DecidedPairs;
use super::term_list::{Population, TermList};
use crate::error::Result;
use crate::math::{self, Edge};
use crate::progress::Tally;
use crate::rank::features::catalogue::{Feature, Features};
use crate::rank::learned::overlap::Overlap;
use crate::rank::phrase::Phrase;
use crate::rank::ranker::Ranker;
use crate::rank::shortlist::{LEAST_EF, Retrieval};
use crate::store::TermId;
use crate::store::ranking::Bids;

/// The probability at which a match becomes a pseudo-label.
const LEAST_PSEUDO_LABEL: f32 = 0.3;
/// The candidates of each term that take part in the assignment.
const ASSIGNABLE: usize = 8;
/// Candidates with lower odds add nothing to the number of pairs, at any overlap.
const LEAST_COUNTED_ODDS: f32 = 2e-3;
/// The bid of a term for its approved translation: as high as the surest of the others.
pub(super) const APPROVED_BID: f32 = 2e4;

/// The best few candidates of a stored term, with their odds before any bid and at the usual overlap.
pub(super) fn edges(
    ranker: &Ranker,
    id: TermId,
    decided: &DecidedPairs,
    lists: Option<[&TermList; 2]>,
) -> Result<Vec<Edge>> {
    if !decided.approved(id).is_empty() || !ranker.source.is_live(id)? {
        return Ok(Vec::new());
    }
    let query = Phrase::stored(&ranker.source, id)?;
    let target = lists.map(|[_, target]| target);
    let retrieval = Retrieval {
        accept: &|id| {
            target.map_or_else(|| ranker.target.is_live(id), |list| Ok(list.is_live[id as usize]))
        },
        rejected: decided.rejected(id),
        ef: Some(LEAST_EF),
        spellings: target.map(|list| &list.spellings[..]),
        words: lists.map(|lists| lists.map(|list| &list.words[..])),
    };
    let shortlist = ranker.shortlist(&query, &retrieval)?;
    let log_odds = |features: &Features| match ranker.adaptation {
        Some(_) => features[Feature::Odds],
        None => ranker.reranker(&query).plain.log_odds(features),
    };
    let scored = shortlist.ids.iter().zip(&shortlist.features);
    let mut edges: Vec<Edge> = scored
        .map(|(&to, features)| Edge { to, odds: log_odds(features).min(15.0).exp() })
        .collect();
    edges.sort_by(|a, b| b.odds.total_cmp(&a.odds));
    Ok(edges[..edges.len().min(ASSIGNABLE)].to_vec())
}

/// The same edges with the odds that they have at this overlap.
pub(super) fn at_overlap(edges: &[Edge], overlap: Overlap) -> Vec<Edge> {
    let prior = overlap.log_prior().exp();
    edges.iter().map(|edge| Edge { odds: edge.odds * prior, ..*edge }).collect()
}

/// The outcome of all source terms bidding for the target terms.
pub(super) struct SoftAssignment {
    pub bids: Vec<Bids>,
    /// `None` in the first round, or if a list has no term that is open to pairing.
    pub overlap: Option<Overlap>,
    /// The likely pairs, surest first.
    pseudo_labels: Vec<[TermId; 2]>,
}

impl SoftAssignment {
    /// One source term in `step` takes part.
    pub fn solve(
        ranker: &Ranker,
        [source, target]: [&TermList; 2],
        decided: &DecidedPairs,
        population: Population,
        step: u32,
        tally: &Tally<'_>,
    ) -> Result<SoftAssignment> {
        let row = |id: TermId| {
            tally.advance(1)?;
            if !id.is_multiple_of(step) {
                return Ok(Vec::new());
            }
            edges(ranker, id, decided, Some([source, target]))
        };
        let rows = source.lexicon.map_terms(row)?;
        let mut bids = vec![Bids::default(); target.spellings.len()];
        let mut totals = vec![0.0; bids.len()];
        for [from, to] in decided.approved_pairs() {
            bids[to as usize].bid(from, APPROVED_BID);
            totals[to as usize] += APPROVED_BID;
        }
        // Before any learning the odds are too rough to go by, and a low estimate would starve it.
        let pairs = |overlap| step as f32 * pairs(&rows, &totals, overlap);
        let overlap = ranker.adaptation.as_ref().and_then(|_| population.overlap(pairs));
        let assumed = overlap.unwrap_or(Overlap::USUAL);
        let rows: Vec<_> = rows.iter().map(|edges| at_overlap(edges, assumed)).collect();
        let offers = math::bids(&rows, &totals);
        let all = || {
            let rows = (0..).zip(rows.iter().zip(&offers));
            rows.flat_map(|(from, (edges, bids))| {
                edges.iter().zip(bids).map(move |(edge, &bid)| ([from, edge.to], bid))
            })
        };
        for ([from, to], bid) in all() {
            bids[to as usize].bid(from, bid);
            totals[to as usize] += bid;
        }
        let likely = all().map(|(pair, bid)| (pair, bid / (1.0 + totals[pair[1] as usize])));

        let mut pseudo_labels: Vec<_> =
            likely.filter(|&(_, probability)| probability > LEAST_PSEUDO_LABEL).collect();
        pseudo_labels.sort_by(|a, b| b.1.total_cmp(&a.1));
        Ok(SoftAssignment {
            pseudo_labels: pseudo_labels.into_iter().map(|(pair, _)| pair).collect(),
            bids,
            overlap,
        })
    }

    /// Approved pairs and then pseudo-labels, as long as neither term is in a training pair yet.
    pub fn training_pairs(
        &self,
        decided: &DecidedPairs,
        source: &TermList,
        target: &TermList,
    ) -> Vec<[TermId; 2]> {
        let mut taken = [source, target].map(|list| vec![false; list.spellings.len()]);
        let mut training_pairs: Vec<_> =
            decided.approved_pairs().chain(self.pseudo_labels.iter().copied()).collect();
        training_pairs.retain(|&[a, b]| {
            let is_free = !taken[0][a as usize] && !taken[1][b as usize];
            taken[0][a as usize] |= is_free;
            taken[1][b as usize] |= is_free;
            is_free
        });
        training_pairs
    }
}

/// The expected number of pairs in the assignment, at an overlap.
fn pairs(rows: &[Vec<Edge>], standing: &[f32], overlap: Overlap) -> f32 {
    let counted = |edges: &Vec<Edge>| {
        at_overlap(&edges[..edges.partition_point(|edge| edge.odds > LEAST_COUNTED_ODDS)], overlap)
    };
    let (rows, mut offered): (Vec<_>, _) =
        (rows.iter().map(counted).collect(), vec![0.0; standing.len()]);
    for (edge, bid) in rows.iter().flatten().zip(math::bids(&rows, standing).concat()) {
        offered[edge.to as usize] += bid;
    }
    offered.iter().zip(standing).map(|(offered, held)| offered / (1.0 + offered + held)).sum()
}
