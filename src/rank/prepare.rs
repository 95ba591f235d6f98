//! Works out and writes what ranking needs for a pair of languages.

use rayon::prelude::*;

use super::hubness::{self, Hubness};
use super::known::Known;
use super::{Ranker, learn};
use crate::error::Result;
use crate::progress::{Reporter, Stage};
use crate::store::{BlockWriter, Commit};
use crate::term::Lang;

pub(crate) fn prepare(
    commit: &Commit,
    [a, b]: &[Lang; 2],
    out: &mut BlockWriter,
    progress: &Reporter,
) -> Result<()> {
    let mut rankers = [Ranker::open(commit, a, b)?, Ranker::open(commit, b, a)?];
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
        let measured: Vec<Hubness> =
            (0..target.len()).into_par_iter().map(measure).collect::<Result<_>>()?;
        *hubness = measured.into_iter().collect();
        hubness.save(out, &hubness::section(source, target))?;
    }
    if adapt {
        let known = Known::gather([&rankers[0].source, &rankers[0].target], 0)?;
        learn::learn(&mut rankers, &known, commit.settings().dimensions(), &tally)?;
    }
    rankers[0].lessons.iter().try_for_each(|lessons| lessons.save(out, a, b))
}
