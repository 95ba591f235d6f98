//! Keeps a pair's ranking current through a small change, at a cost in step with the change.
//!
//! Hubness and the assignment are worked out again around the terms that came or went. The training
//! pairs and the overlap stay as they are until the pair is learned afresh.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::assignment::APPROVED_ODDS;
use super::candidates::BestEdges;
use super::decided::DecidedPairs;
use crate::error::Result;
use crate::math::{self, Edge};
use crate::progress::{Reporter, Stage, Tally};
use crate::rank::ranker::Ranker;
use crate::rank::shortlist::Reach;
use crate::store::ranking::{Adaptation, Competition, Hubness, TermState};
use crate::store::{Lexicon, RecordId, TermId, Use};
use crate::term::Spelling;

/// The neighbours of a changed term whose hubness is measured again.
const AFFECTED: usize = 8;
/// In a long pair, a term this far below a neighbour's mean cosine hardly changes its hubness.
const NEGLIGIBLE_BELOW_MEAN: f32 = 0.03;
/// The candidates of a new term that may now prefer it to their old partner.
const REASSIGNED: usize = 3;
/// Smaller odds in the assignment change no confidence.
const LEAST_ODDS: f32 = 1e-3;
/// Odds that move by this share move a confidence by a quarter as much at most.
const UNNOTICED: f32 = 0.05;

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
        let near = each(&moved[side], &tally, |id| Hubness::neighbours(source, id, target))?;
        for near in near.values().flat_map(|near| near.iter().take(AFFECTED)) {
            let is_far = |held: Hubness| near.score < held.mean - NEGLIGIBLE_BELOW_MEAN;
            if !(is_long && hubness.get(near.id)?.is_some_and(is_far)) {
                stale.insert(near.id);
            }
        }
        let measure = |id| Ok(Hubness::of(&Hubness::neighbours(target, id, source)?));
        hubness.revise(each(&stale, &tally, measure)?);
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
    // A term that is approved or gone has no place in the assignment, but its candidates show
    // whose answers it changes.
    let candidates = [edges(0, &touched[0])?, edges(1, &touched[1])?];
    let mut changed = candidates.clone();
    for (side, rows) in changed.iter_mut().enumerate() {
        for (&id, edges) in rows {
            if !BestEdges::are_wanted(&rankers[side].source, id, &decided[side])? {
                edges.clear();
            }
        }
    }
    for side in [0, 1] {
        let source = &rankers[side].source;
        let mut reassigned = BTreeSet::new();
        let newcomers = changed[1 - side].iter().filter(|(id, _)| moved[1 - side].contains(id));
        for edge in newcomers.flat_map(|(_, edges)| edges.iter().take(REASSIGNED)) {
            if !touched[side].contains(&edge.to) && !source.is_used(edge.to, Use::is_approved)? {
                reassigned.insert(edge.to);
            }
        }
        let mut rows = edges(side, &reassigned)?;
        rows.extend(changed[side].clone());
        let competition = reassign(&adaptation, source, rows, &decided[side])?;
        adaptation.outdate_answers(&candidates[side], &candidates[1 - side])?;
        adaptation.target.competition.revise(competition);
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
        if !lexicon.is_used(id, |used| used.record < since && used.is_listing())? {
            moved.insert(id);
        }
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

/// A source term's stored state, or else that of a term in no training pair.
fn state(adaptation: &Adaptation, lexicon: &Lexicon, id: TermId) -> Result<TermState> {
    if let Some(state) = adaptation.source.states.get(id)? {
        return Ok(state);
    }
    let Spelling { grams, pieces, .. } = Spelling::new(lexicon.text(id)?, lexicon.lang());
    let units = Vec::from_iter(grams.iter().chain(&pieces).map(|unit| unit.key));
    adaptation.term_state(lexicon.vector(id)?, &units, None)
}

/// Assigns some source terms again, while all the others keep their odds. `rows` has the candidates
/// of each. Returns the new competition for the target terms that this changes.
fn reassign(
    adaptation: &Adaptation,
    source: &Lexicon,
    rows: BTreeMap<TermId, Vec<Edge>>,
    decided: &DecidedPairs,
) -> Result<BTreeMap<TermId, Competition>> {
    let ruled_on = decided.approved_pairs().chain(decided.rejected_pairs()).map(|[_, to]| to);
    let mut competition = BTreeMap::new();
    for to in rows.values().flatten().map(|edge| edge.to).chain(ruled_on) {
        competition.insert(to, adaptation.target.competition.get(to)?.unwrap_or_default());
    }
    for [from, to] in decided.approved_pairs() {
        competition.entry(to).or_default().set(from, APPROVED_ODDS);
    }
    // A rejected term is free for others.
    for [from, to] in decided.rejected_pairs() {
        competition.entry(to).or_default().set(from, 0.0);
    }

    let stands = |id| {
        let is_reassigned = rows.contains_key(&id) && decided.approved(id).is_empty();
        Ok(!is_reassigned && source.is_live(id)?)
    };
    let standing = competition.values().map(|others| Ok(others.among(stands)?.0));
    let columns: Vec<TermId> = competition.keys().copied().collect();
    let renumber =
        |edge: &Edge| Edge { to: columns.partition_point(|&id| id < edge.to) as u32, ..*edge };
    let renumbered: Vec<Vec<Edge>> =
        rows.values().map(|edges| edges.iter().map(renumber).collect()).collect();
    let odds = math::assignment_odds(&renumbered, &standing.collect::<Result<Vec<f32>>>()?);

    let edges = rows.iter().flat_map(|(&from, edges)| edges.iter().map(move |edge| (from, edge)));
    for ((from, edge), odds) in edges.zip(odds) {
        let odds = if odds < LEAST_ODDS { 0.0 } else { odds };
        competition.entry(edge.to).or_default().set(from, odds);
    }
    // A revised term outdates the stored answers that have it, so one that hardly changed is left alone.
    for to in columns {
        let before = adaptation.target.competition.get(to)?.unwrap_or_default();
        if is_much_like(before, competition[&to]) {
            competition.remove(&to);
        }
    }
    Ok(competition)
}

/// Whether no term's odds differ by enough to change a confidence.
fn is_much_like(a: Competition, b: Competition) -> bool {
    let is_near = |a: f32, b: f32| (a - b).abs() <= UNNOTICED * (1.0 + a.min(b));
    let odds = |all: Competition, term| {
        all.strongest().position(|own| own == term).map_or(0.0, |at| all.odds[at])
    };
    let mut terms = a.strongest().chain(b.strongest());
    is_near(a.rest, b.rest) && terms.all(|term| is_near(odds(a, term), odds(b, term)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rank::tests::*;
    use crate::{Model, Term};

    #[test]
    fn hubness_follows_the_terms_that_come_and_go() {
        let (_folder, [onward, back]) = rankers(angles(), false, |writer| {
            writer.add_terms("en", ["at 0", "at 90"]).unwrap();
            writer.add_terms("fr", ["vers 30"]).unwrap();
            writer.commit().unwrap();
            writer.add_terms("fr", ["vers 80"]).unwrap();
            writer.commit_without_learning().unwrap();
            writer.remove_terms("en", ["at 90"]).unwrap();
            writer.commit_without_learning().unwrap();
        });
        let mean = |ranker: &Ranker, text| {
            ranker.hubness.get(id(&ranker.target, text)).unwrap().unwrap().mean
        };
        assert_near(
            [mean(&onward, "vers 30"), mean(&onward, "vers 80"), mean(&back, "at 0")],
            [cos(30.0), cos(80.0), (cos(30.0) + cos(80.0)) / 2.0],
        );
    }

    #[test]
    fn a_decision_on_a_listed_term_does_not_move_it() {
        let (_folder, [ranker, _]) = rankers(Model::none(), false, |writer| {
            writer.add_terms("en", ["hub"]).unwrap();
            writer.commit().unwrap();
            writer.add_terms("en", ["tip", "yaw"]).unwrap();
            accept(writer, "hub", "moyeu");
            writer.commit_without_learning().unwrap();
        });
        let [hub, tip, yaw] = ["hub", "tip", "yaw"].map(|text| id(&ranker.source, text));
        let moved = came_or_went(&ranker.source, &[hub, tip, yaw].into(), 1).unwrap();
        assert_eq!(moved, [tip, yaw].into());
    }

    #[test]
    fn the_assignment_follows_new_terms_and_decisions() {
        let (_folder, rankers) = rankers(Model::none(), true, |writer| {
            writer.add_terms("en", ["generator", "turbine", "hub"]).unwrap();
            writer.add_terms("fr", ["turbines", "moyeu"]).unwrap();
            writer.commit().unwrap();
            writer.add_terms("fr", ["generators"]).unwrap();
            writer
                .reject(Term::new("en", "turbine").unwrap(), Term::new("fr", "turbines").unwrap())
                .unwrap();
            accept(writer, "hub", "moyeu");
            writer.commit_without_learning().unwrap();
        });
        let holder = |side: usize, text| {
            let Ranker { source, target, adaptation, .. } = &rankers[side];
            let all =
                adaptation.as_ref().unwrap().target.competition.get(id(target, text)).unwrap();
            let (_, strongest) = all.unwrap_or_default().among(|_| Ok(true)).unwrap();
            strongest.map_or("", |id| source.text(id).unwrap())
        };
        assert_eq!(
            ["generators", "turbines", "moyeu"].map(|text| holder(0, text)),
            ["generator", "", "hub"]
        );
        assert_eq!(
            ["generator", "turbine", "hub"].map(|text| holder(1, text)),
            ["generators", "", "moyeu"]
        );
    }

    #[test]
    fn a_reassigned_term_gives_up_its_old_odds_and_the_others_keep_theirs() {
        let (_folder, [ranker, _]) = numbered(6);
        let term = id(&ranker.source, "red 5");
        let [own, taken, unlikely] =
            ["lil 5", "lil 3", "lil 1"].map(|text| id(&ranker.target, text));
        let edges =
            [(taken, 8.0), (own, 3.0), (unlikely, 1e-4)].map(|(to, odds)| Edge { to, odds });
        let (adaptation, rows) =
            (ranker.adaptation.as_ref().unwrap(), [(term, edges.into())].into());
        let found = reassign(adaptation, &ranker.source, rows, &DecidedPairs::default()).unwrap();
        let odds = |to| found[&to].among(|id| Ok(id == term)).unwrap().0;
        // Each of its odds is divided by what it could have instead, and a taken term offers nothing.
        assert_near([odds(own), odds(taken)], [3.0, 8.0 / (1.0 + 3.0)]);
        assert!(!found.contains_key(&unlikely));
    }
}
