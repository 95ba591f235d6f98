//! Works out and writes what ranking needs for a pair of languages.

use super::hubness::{self, Hubness};
use super::known::Known;
use super::refresh::refresh;
use super::{Ranker, learn};
use crate::error::Result;
use crate::progress::{Reporter, Stage};
use crate::store::{BlockWriter, Commit};
use crate::term::Lang;

/// Learns the pair afresh, unless the newest segment changes little of either language.
pub(crate) fn prepare(
    commit: &Commit,
    [a, b]: &[Lang; 2],
    out: &mut BlockWriter,
    progress: &Reporter,
) -> Result<()> {
    let mut rankers = [Ranker::open(commit, a, b)?, Ranker::open(commit, b, a)?];
    if commit.newest_start() > 0 && rankers.iter().all(|ranker| !ranker.hubness.is_empty()) {
        let touched = [commit.touched(&rankers[0].source)?, commit.touched(&rankers[1].source)?];
        let is_small = |side: usize| touched[side].len() * 4 <= rankers[side].source.len() as usize;
        if is_small(0) && is_small(1) {
            return refresh(rankers, &touched, commit.newest_start(), out, progress);
        }
    }

    let adapt = commit.settings().adapt;
    let terms: u64 = rankers.iter().map(|ranker| u64::from(ranker.target.len())).sum();
    let steps = terms + if adapt { learn::steps(&rankers) } else { 0 };
    let subject = format!("{a}-{b}");
    let tally = progress.start(Stage::Learn, &subject, Some(steps))?;

    for Ranker { source, target, hubness, .. } in &mut rankers {
        let measure = |id| {
            tally.advance(1)?;
            Ok(Hubness::measure(target, id, source)?.0)
        };
        *hubness = target.map_terms(measure)?.into_iter().collect();
        hubness.save(out, &hubness::section(source, target))?;
    }
    if adapt {
        let known = Known::gather([&rankers[0].source, &rankers[0].target], 0)?;
        learn::learn(&mut rankers, &known, commit.settings().dimensions(), &tally)?;
    }
    rankers[0].lessons.iter().try_for_each(|lessons| lessons.save(out, a, b))
}

/// Whether every term of a pair has its ranking data, with no dangling id.
pub(crate) fn verify(commit: &Commit, [a, b]: &[Lang; 2]) -> Result<()> {
    for Ranker { source, target, hubness, lessons, .. } in
        [Ranker::open(commit, a, b)?, Ranker::open(commit, b, a)?]
    {
        for id in target.live()? {
            let mut is_covered = hubness.get(id)?.is_some();
            if let Some(side) = lessons.as_ref().map(|lessons| &lessons.target) {
                is_covered &= side.notes.get(id)?.is_some();
                side.partner(Some(id))?.map(|partner| source.text(partner)).transpose()?;
                side.claims.get(id)?.unwrap_or_default().of(|bidder| source.is_live(bidder))?;
            }
            if let Some(file) = commit.rankings.last().filter(|_| !is_covered) {
                return Err(file.damaged(format_args!("it does not cover {:?}", target.text(id)?)));
            }
        }
    }
    Ok(())
}
