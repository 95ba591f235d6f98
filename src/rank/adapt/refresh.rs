//! Keeps a pair's ranking current through a small change, at a cost in step with the change.
//!
//! Hubness and bids are worked out again around the terms that came or went. The training pairs
//! and the overlap stay as they are until the pair is learned afresh.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::assignment::APPROVED_BID;
use super::candidates::BestEdges;
use super::decided::DecidedPairs;
use crate::error::Result;
use crate::math::{self, Edge};
use crate::progress::{Reporter, Stage, Tally};
use crate::rank::ranker::Ranker;
use crate::rank::shortlist::Reach;
use crate::store::ranking::{Adaptation, Bids, Hubness, TermState};
use crate::store::{Lexicon, RecordId, TermId, Use};
use crate::term::Spelling;

/// The neighbours of a changed term whose hubness is measured again.
const AFFECTED: usize = 8;
/// In a long pair, a term this far below a neighbour's mean cosine hardly changes its hubness.
const NEGLIGIBLE_BELOW_MEAN: f32 = 0.03;
/// The candidates of a new term that may now prefer it to their old partner.
const REASSIGNED: usize = 3;
/// A smaller bid changes no confidence.
const LEAST_BID: f32 = 1e-3;

/// `touched` has the changed terms of each ranker's source, and `since` is the first new record.
pub(super) fn refresh(
    rankers: &mut [Ranker; 2],
    touched: &[BTreeSet<TermId>; 2],
    since: RecordId,
    progress: &Reporter,
) -> Result<()> {
    let [a, b] = rankers.each_ref().map(|ranker| ranker.source.lang().clone());
    let subject = format!("{a}-{b}");
    let tally = progress.start(Stage::Learn, &subject, None)?;
    let is_long = rankers[0].is_long();

    // A decision on two stored terms changes nobody's neighbours, and so costs little.
    let moved = [
        came_or_went(&rankers[0].source, &touched[0], since)?,
        came_or_went(&rankers[1].source, &touched[1], since)?,
    ];
    for (side, Ranker { source, target, hubness, .. }) in rankers.iter_mut().enumerate() {
        let mut stale = moved[1 - side].clone();
        let near = each(&moved[side], &tally, |id| Ok(Hubness::measure(source, id, target)?.1))?;
        for near in near.values().flat_map(|near| near.iter().take(AFFECTED)) {
            let is_far = |held: Hubness| near.score < held.mean - NEGLIGIBLE_BELOW_MEAN;
            if !(is_long && hubness.get(near.id)?.is_some_and(is_far)) {
                stale.insert(near.id);
            }
        }
        hubness.revise(each(&stale, &tally, |id| Ok(Hubness::measure(target, id, source)?.0))?);
    }

    let Some(mut adaptation) = rankers[0].adaptation.take() else { return Ok(()) };
    for (ranker, touched) in rankers.iter().zip(touched) {
        let states = each(touched, &tally, |id| state(&adaptation, &ranker.source, id))?;
        adaptation.source.states.revise(states);
        adaptation = adaptation.reversed();
    }
    rankers[0].adaptation = Some(adaptation.clone());
    rankers[1].adaptation = Some(adaptation.clone().reversed());

    let decided = DecidedPairs::gather([&rankers[0].source, &rankers[0].target], since)?;
    let reach = if is_long { Reach::NARROW } else { Reach::TRAINING };
    let edges = |side: usize, ids: &BTreeSet<TermId>| {
        let (ranker, overlap) = (&rankers[side], rankers[side].assumed_overlap());
        each(ids, &tally, |id| {
            let edges = BestEdges::find(ranker, id, &decided[side], reach, None)?;
            Ok(edges.at_overlap(overlap).as_ref().to_vec())
        })
    };
    let changed = [edges(0, &touched[0])?, edges(1, &touched[1])?];
    for side in [0, 1] {
        let source = &rankers[side].source;
        let mut reassigned = BTreeSet::new();
        let newcomers = changed[1 - side].iter().filter(|(id, _)| moved[1 - side].contains(id));
        for edge in newcomers.flat_map(|(_, edges)| edges.iter().take(REASSIGNED)) {
            if !touched[side].contains(&edge.to) && !source.is_used(edge.to, Use::is_approved)? {
                reassigned.insert(edge.to);
            }
        }
        let mut bidders = edges(side, &reassigned)?;
        bidders.extend(changed[side].clone());
        let bids = bid_again(&adaptation, source, bidders, &decided[side])?;
        adaptation.target.bids.revise(bids);
        adaptation = adaptation.reversed();
    }
    rankers[0].adaptation = Some(adaptation);
    Ok(())
}

/// The touched terms, without those that an earlier record has listed all along.
fn came_or_went(
    lexicon: &Lexicon,
    touched: &BTreeSet<TermId>,
    since: RecordId,
) -> Result<BTreeSet<TermId>> {
    let mut moved = BTreeSet::new();
    for &id in touched {
        let stayed = lexicon.is_used(id, |used| used.record < since && used.is_listing())?;
        moved.extend((!stayed).then_some(id));
    }
    Ok(moved)
}

fn each<T: Send>(
    ids: &BTreeSet<TermId>,
    tally: &Tally<'_>,
    work: impl Fn(TermId) -> Result<T> + Sync,
) -> Result<BTreeMap<TermId, T>> {
    ids.par_iter().map(|&id| tally.advance(1).and_then(|()| Ok((id, work(id)?)))).collect()
}

fn state(adaptation: &Adaptation, lexicon: &Lexicon, id: TermId) -> Result<TermState> {
    let Adaptation { metric, source, target } = adaptation;
    if let Some(state) = source.states.get(id)? {
        return Ok(state);
    }
    let centre = source.centre.all()?;
    let length = lexicon.vector(id)?.map(|vector| metric.squared_length(vector, centre));
    let Spelling { grams, pieces, .. } = Spelling::new(lexicon.text(id)?, lexicon.lang());
    let units = Vec::from_iter(grams.iter().chain(&pieces).map(|unit| unit.key));
    let foreign = source.units.foreignness(&units, &target.units)?;
    Ok(TermState::new(None, length.transpose()?.unwrap_or(0.0), foreign))
}

/// Lets some terms bid again, against the standing bids of all the others.
fn bid_again(
    adaptation: &Adaptation,
    source: &Lexicon,
    bidders: BTreeMap<TermId, Vec<Edge>>,
    decided: &DecidedPairs,
) -> Result<BTreeMap<TermId, Bids>> {
    let wanted = bidders.values().flatten().map(|edge| edge.to);
    let wanted: BTreeSet<TermId> = wanted
        .chain(decided.approved_pairs().chain(decided.rejected_pairs()).map(|[_, to]| to))
        .collect();
    let stored = |&id: &TermId| Ok((id, adaptation.target.bids.get(id)?.unwrap_or_default()));
    let mut bids: BTreeMap<TermId, Bids> = wanted.iter().map(stored).collect::<Result<_>>()?;
    for [from, to] in decided.approved_pairs() {
        bids.entry(to).or_default().bid(from, APPROVED_BID);
    }
    // A rejected term is free for others.
    for [from, to] in decided.rejected_pairs() {
        bids.entry(to).or_default().bid(from, 0.0);
    }

    let stands = |id| {
        let bids_again = bidders.contains_key(&id) && decided.approved(id).is_empty();
        Ok(!bids_again && source.is_live(id)?)
    };
    let standing = bids.values().map(|bids| Ok(bids.of(stands)?.0));
    let columns: Vec<TermId> = wanted.into_iter().collect();
    let renumber =
        |edge: &Edge| Edge { to: columns.partition_point(|&id| id < edge.to) as u32, ..*edge };
    let rows: Vec<Vec<Edge>> =
        bidders.values().map(|edges| edges.iter().map(renumber).collect()).collect();
    let offers = math::bids(&rows, &standing.collect::<Result<Vec<f32>>>()?);

    let edges =
        bidders.iter().flat_map(|(&from, edges)| edges.iter().map(move |edge| (from, edge)));
    for ((from, edge), bid) in edges.zip(offers) {
        bids.entry(edge.to).or_default().bid(from, if bid < LEAST_BID { 0.0 } else { bid });
    }
    Ok(bids)
}
