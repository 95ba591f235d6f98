//! The terms of one language bidding for those of the other.

use super::known::Known;
use super::learn::List;
use super::lessons::Claims;
use super::pool::{Field, LEAST_BREADTH};
use super::{Phrase, Ranker};
use crate::error::Result;
use crate::math::{self, Edge};
use crate::progress::Tally;
use crate::store::TermId;

/// The probability at which a match becomes a lesson.
const CONVINCING: f32 = 0.3;
/// The candidates of each term that take part in the contest.
const CONTESTED: usize = 8;
/// The bid of a term for its approved translation: as high as the surest of the others.
pub(super) const APPROVED_BID: f32 = 2e4;

/// The best few candidates of a stored term, with their odds before any claim.
pub(super) fn edges(
    ranker: &Ranker,
    id: TermId,
    known: &Known,
    target: Option<&List>,
) -> Result<Vec<Edge>> {
    if !known.approved(id).is_empty() || !ranker.source.is_live(id)? {
        return Ok(Vec::new());
    }
    let query = Phrase::stored(&ranker.source, id)?;
    let field = Field {
        accept: &|id| {
            target.map_or_else(|| ranker.target.is_live(id), |list| Ok(list.is_live[id as usize]))
        },
        rejected: known.rejected(id),
        breadth: Some(LEAST_BREADTH),
        spellings: target.map(|list| &list.spellings[..]),
    };
    let pool = ranker.pool(&query, &field)?;
    let judge = ranker.judge(&query);
    let network = if ranker.lessons.is_some() { &judge.learned } else { &judge.plain };
    let judged = pool.ids.iter().zip(&pool.evidence);
    let mut edges: Vec<Edge> = judged
        .map(|(&to, evidence)| Edge { to, odds: network.log_odds(evidence).min(15.0).exp() })
        .collect();
    edges.sort_by(|a, b| b.odds.total_cmp(&a.odds));
    Ok(edges[..edges.len().min(CONTESTED)].to_vec())
}

/// The outcome of all source terms bidding for the target terms.
pub(super) struct Contest {
    pub claims: Vec<Claims>,
    /// The surest first.
    winners: Vec<[TermId; 2]>,
}

impl Contest {
    /// One source term in `step` takes part.
    pub fn hold(
        ranker: &Ranker,
        [source, target]: [&List; 2],
        known: &Known,
        step: u32,
        tally: &Tally<'_>,
    ) -> Result<Contest> {
        let row = |id: TermId| {
            tally.advance(1)?;
            if !id.is_multiple_of(step) {
                return Ok(Vec::new());
            }
            edges(ranker, id, known, Some(target))
        };
        let rows = source.lexicon.map_terms(row)?;
        let mut claims = vec![Claims::default(); target.spellings.len()];
        let mut totals = vec![0.0; claims.len()];
        for [from, to] in known.approved_pairs() {
            claims[to as usize].bid(from, APPROVED_BID);
            totals[to as usize] += APPROVED_BID;
        }
        let bids = math::bids(&rows, &totals);
        let all = || {
            let rows = (0..).zip(rows.iter().zip(&bids));
            rows.flat_map(|(from, (edges, bids))| {
                edges.iter().zip(bids).map(move |(edge, &bid)| ([from, edge.to], bid))
            })
        };
        for ([from, to], bid) in all() {
            claims[to as usize].bid(from, bid);
            totals[to as usize] += bid;
        }
        let likely = all().map(|(pair, bid)| (pair, bid / (1.0 + totals[pair[1] as usize])));

        let mut winners: Vec<_> =
            likely.filter(|&(_, probability)| probability > CONVINCING).collect();
        winners.sort_by(|a, b| b.1.total_cmp(&a.1));
        Ok(Contest { winners: winners.into_iter().map(|(pair, _)| pair).collect(), claims })
    }

    /// Approved pairs and then winners, as long as neither term is in a lesson yet.
    pub fn lessons(&self, known: &Known, source: &List, target: &List) -> Vec<[TermId; 2]> {
        let mut taken = [source, target].map(|list| vec![false; list.spellings.len()]);
        let mut lessons: Vec<_> =
            known.approved_pairs().chain(self.winners.iter().copied()).collect();
        lessons.retain(|&[a, b]| {
            let is_free = !taken[0][a as usize] && !taken[1][b as usize];
            taken[0][a as usize] |= is_free;
            taken[1][b as usize] |= is_free;
            is_free
        });
        lessons
    }
}
