//! Keeps a pair's ranking current through a small change, at a cost in step with the change.
//!
//! Hubness and claims are worked out again around the terms that came or went. The lessons stay as
//! they are until the pair is learned afresh.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::Ranker;
use super::contest::{self, APPROVED_BID};
use super::hubness::{self, Hubness};
use super::known::Known;
use super::lessons::{Claims, Lessons, Note};
use crate::error::Result;
use crate::math::{self, Edge};
use crate::progress::{Reporter, Stage, Tally};
use crate::store::{BlockWriter, Lexicon, RecordId, TermId, Use};
use crate::term::Spelling;

/// The neighbours of a changed term whose hubness is measured again.
const AFFECTED: usize = 8;
/// The candidates of a changed term that may now prefer it to their old partner.
const SUITORS: usize = 3;
/// A smaller bid changes no confidence.
const LEAST_BID: f32 = 1e-3;

/// `touched` has the changed terms of each ranker's source, and `since` is the first new record.
pub(super) fn refresh(
    mut rankers: [Ranker; 2],
    touched: &[BTreeSet<TermId>; 2],
    since: RecordId,
    out: &mut BlockWriter,
    progress: &Reporter,
) -> Result<()> {
    let [a, b] = rankers.each_ref().map(|ranker| ranker.source.lang().clone());
    let subject = format!("{a}-{b}");
    let tally = progress.start(Stage::Learn, &subject, None)?;

    for (side, Ranker { source, target, hubness, .. }) in rankers.iter_mut().enumerate() {
        let mut stale = touched[1 - side].clone();
        let near = each(&touched[side], &tally, |id| Ok(Hubness::measure(source, id, target)?.1))?;
        stale.extend(near.values().flat_map(|near| near.iter().take(AFFECTED)).map(|near| near.id));
        hubness.revise(each(&stale, &tally, |id| Ok(Hubness::measure(target, id, source)?.0))?);
        hubness.save(out, &hubness::section(source, target))?;
    }

    let Some(mut lessons) = rankers[0].lessons.take() else { return Ok(()) };
    for (ranker, touched) in rankers.iter().zip(touched) {
        let notes = each(touched, &tally, |id| note(&lessons, &ranker.source, id))?;
        lessons.source.notes.revise(notes);
        lessons = lessons.reversed();
    }
    rankers[0].lessons = Some(lessons.clone());
    rankers[1].lessons = Some(lessons.clone().reversed());

    let known = Known::gather([&rankers[0].source, &rankers[0].target], since)?;
    let edges = |side: usize, ids: &BTreeSet<TermId>| {
        each(ids, &tally, |id| contest::edges(&rankers[side], id, &known[side], None))
    };
    let changed = [edges(0, &touched[0])?, edges(1, &touched[1])?];
    for side in [0, 1] {
        let source = &rankers[side].source;
        let mut suitors = BTreeSet::new();
        for edge in changed[1 - side].values().flat_map(|edges| edges.iter().take(SUITORS)) {
            if !touched[side].contains(&edge.to) && !source.is_used(edge.to, Use::is_approved)? {
                suitors.insert(edge.to);
            }
        }
        let mut bidders = edges(side, &suitors)?;
        bidders.extend(changed[side].clone());
        let claims = claims(&lessons, source, bidders, &known[side])?;
        lessons.target.claims.revise(claims);
        lessons = lessons.reversed();
    }
    lessons.save_revisions(out, &a, &b)
}

fn each<T: Send>(
    ids: &BTreeSet<TermId>,
    tally: &Tally<'_>,
    work: impl Fn(TermId) -> Result<T> + Sync,
) -> Result<BTreeMap<TermId, T>> {
    ids.par_iter().map(|&id| tally.advance(1).and_then(|()| Ok((id, work(id)?)))).collect()
}

fn note(lessons: &Lessons, lexicon: &Lexicon, id: TermId) -> Result<Note> {
    let Lessons { metric, source, target } = lessons;
    if let Some(note) = source.notes.get(id)? {
        return Ok(note);
    }
    let centre = source.centre.all()?;
    let length = lexicon.vector(id)?.map(|vector| metric.squared_length(vector, centre));
    let spelling = Spelling::new(lexicon.text(id)?, lexicon.lang());
    let foreign = source.vocabulary.foreignness(&spelling, &target.vocabulary)?;
    Ok(Note::new(None, length.transpose()?.unwrap_or(0.0), foreign))
}

/// Lets some terms bid again, against the standing bids of all the others.
fn claims(
    lessons: &Lessons,
    source: &Lexicon,
    bidders: BTreeMap<TermId, Vec<Edge>>,
    known: &Known,
) -> Result<BTreeMap<TermId, Claims>> {
    let wanted = bidders.values().flatten().map(|edge| edge.to);
    let wanted: BTreeSet<TermId> = wanted.chain(known.approved_pairs().map(|[_, to]| to)).collect();
    let stored = |&id: &TermId| Ok((id, lessons.target.claims.get(id)?.unwrap_or_default()));
    let mut claims: BTreeMap<TermId, Claims> = wanted.iter().map(stored).collect::<Result<_>>()?;
    for [from, to] in known.approved_pairs() {
        claims.entry(to).or_default().bid(from, APPROVED_BID);
    }

    let stands = |id| {
        let bids_again = bidders.contains_key(&id) && known.approved(id).is_empty();
        Ok(!bids_again && source.is_live(id)?)
    };
    let standing = claims.values().map(|claims| Ok(claims.of(stands)?.0));
    let columns: Vec<TermId> = wanted.into_iter().collect();
    let renumber =
        |edge: &Edge| Edge { to: columns.partition_point(|&id| id < edge.to) as u32, ..*edge };
    let rows: Vec<Vec<Edge>> =
        bidders.values().map(|edges| edges.iter().map(renumber).collect()).collect();
    let bids = math::bids(&rows, &standing.collect::<Result<Vec<f32>>>()?);

    for ((&from, edges), bids) in bidders.iter().zip(bids) {
        for (edge, bid) in edges.iter().zip(bids) {
            claims.entry(edge.to).or_default().bid(from, if bid < LEAST_BID { 0.0 } else { bid });
        }
    }
    Ok(claims)
}
