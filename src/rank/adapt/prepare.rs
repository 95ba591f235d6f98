//! Works out what ranking needs for a pair of languages.

use super::refresh::refresh;
use super::self_training;
use super::term_list::live_table;
use crate::error::Result;
use crate::progress::{Reporter, Stage, Tally};
use crate::rank::answers::Variants;
use crate::rank::learned::hubness::NEIGHBOURS;
use crate::rank::phrase::Phrase;
use crate::rank::ranker::Ranker;
use crate::store::ranking::{Adaptation, Hubness, PairRanking};
use crate::store::{Budget, Commit};
use crate::term::Lang;

/// How much of a pair's ranking a commit may work out again.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Effort {
    /// Revise the stored ranking around the terms that changed, however many those are.
    Revise,
    /// Revise the ranking, or learn it afresh if a quarter of a language has changed.
    ReviseOrLearn,
    /// Learn the ranking afresh.
    Learn,
}

/// What the newest segment of a commit stores for a pair. `earlier` is the commit before, if
/// its terms have kept their ids.
pub(crate) fn prepare(
    commit: &Commit,
    pair @ [a, b]: &[Lang; 2],
    effort: Effort,
    earlier: Option<&Commit>,
    variants: Variants<'_>,
    budget: &Budget,
    progress: &Reporter,
) -> Result<PairRanking> {
    let mut rankers = Ranker::open_both(commit, pair)?;
    if effort != Effort::Learn
        && rankers.iter().all(|ranker| !ranker.hubness.is_empty())
        && let Some(revision) = revise(commit, pair, effort, earlier, progress)?
    {
        return Ok(revision);
    }

    let adapt = commit.settings().adapt;
    let terms: u64 = rankers.iter().map(|ranker| u64::from(ranker.target.len())).sum();
    let answers: u64 = rankers.iter().map(|ranker| u64::from(ranker.terms_to_rank_ahead())).sum();
    let steps = terms + if adapt { self_training::steps(&rankers) + answers } else { 0 };
    let subject = format!("{a}-{b}");
    let tally = progress.start(Stage::Learn, &subject, Some(steps))?;

    measure_hubness(&mut rankers, budget, &tally)?;
    if adapt {
        self_training::learn(&mut rankers, commit.settings().dimensions(), budget, &tally)?;
        let [onward, back] = &rankers;
        let rank_ahead = |ranker: &Ranker| ranker.rank_ahead(variants, budget, &tally);
        let answers = (rank_ahead(onward)?, rank_ahead(back)?);
        if let Some(Adaptation { source, target, .. }) = &mut rankers[0].adaptation {
            (source.answers, target.answers) = answers;
        }
    }
    Ok(tables(rankers, false))
}

/// Revises a pair's ranking around the terms that changed. The revisions of absorbed segments are
/// taken over where they can be, or a term would be revised again each time that it is merged.
///
/// Returns `None` if so much has changed that the pair should be learned afresh.
fn revise(
    commit: &Commit,
    pair: &[Lang; 2],
    effort: Effort,
    earlier: Option<&Commit>,
    progress: &Reporter,
) -> Result<Option<PairRanking>> {
    let (commit, earlier, inherited) =
        match earlier.and_then(|old| commit.with_revisions(old, pair)) {
            Some((inheriting, revisions)) => (inheriting, earlier, revisions),
            None => (commit.clone(), None, 0),
        };
    let mut rankers = Ranker::open_both(&commit, pair)?;
    let touched = |side: usize| commit.touched(&rankers[side].source, earlier);
    let touched = [touched(0)?, touched(1)?];
    let is_large = |side: usize| touched[side].len() * 4 > rankers[side].source.len() as usize;
    if effort == Effort::ReviseOrLearn && (is_large(0) || is_large(1)) {
        return Ok(None);
    }
    refresh(&mut rankers, &touched, earlier.map_or(commit.newest_start(), Commit::end), progress)?;
    let mut revision = tables(rankers, true);
    revision.fold(inherited)?;
    Ok(Some(revision))
}

pub(crate) fn measure_hubness(
    rankers: &mut [Ranker; 2],
    budget: &Budget,
    tally: &Tally<'_>,
) -> Result<()> {
    for Ranker { source, target, hubness, .. } in rankers {
        let is_live = live_table(source)?;
        let accept = |id| Ok(is_live[id as usize]);
        let measure = |id| {
            tally.advance(1)?;
            Ok(Hubness::of(&Phrase::stored(target, id)?.neighbours(source, NEIGHBOURS, &accept)?))
        };
        *hubness = target.map_terms(budget, measure)?.iter().copied().collect();
    }
    Ok(())
}

fn tables([forward, backward]: [Ranker; 2], is_revision: bool) -> PairRanking {
    let hubness = [forward.hubness, backward.hubness];
    PairRanking { hubness, adaptation: forward.adaptation, is_revision }
}

/// Checks that every term of a pair has its ranking data, with no dangling id.
pub(crate) fn verify(commit: &Commit, pair: &[Lang; 2]) -> Result<()> {
    for ranker in Ranker::open_both(commit, pair)? {
        let Ranker { source, target, hubness, adaptation, .. } = &ranker;
        for id in 0..source.len() {
            for suggestion in ranker.stored_answer(id)?.unwrap_or_default().suggestions() {
                target.text(suggestion.id)?;
            }
        }
        for id in target.live()? {
            let mut is_covered = hubness.get(id)?.is_some();
            if let Some(side) = adaptation.as_ref().map(|adaptation| &adaptation.target) {
                is_covered &= side.states.get(id)?.is_some();
                side.partner(Some(id))?.map(|partner| source.text(partner)).transpose()?;
                side.competition.get(id)?.unwrap_or_default().among(|term| source.is_live(term))?;
            }
            if !is_covered {
                return Err(commit.ranking_lacks(target.text(id)?));
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::ops::{ControlFlow, Range};

    use tempfile::TempDir;

    use super::*;
    use crate::Model;
    use crate::rank::tests::*;

    fn pair(tags: [&str; 2]) -> [Lang; 2] {
        tags.map(|tag| tag.parse().unwrap())
    }

    fn prepared(folder: &TempDir, effort: Effort, progress: &Reporter) -> PairRanking {
        let commit = Commit::open(folder.path(), None).unwrap();
        let (pair, budget) = (pair(["en", "fr"]), Budget::default());
        prepare(&commit, &pair, effort, None, &|_, _| Ok(Vec::new()), &budget, progress).unwrap()
    }

    #[test]
    fn a_ranking_is_learned_afresh_when_asked_or_when_over_a_quarter_of_a_language_is_new() {
        let terms = |numbers: Range<u8>| numbers.map(|n| format!("at {n}"));
        for (lang, added, is_large) in [("en", 2, false), ("en", 3, true), ("fr", 3, true)] {
            let (folder, _) = rankers(angles(), false, |writer| {
                writer.add_terms("en", terms(0..6)).unwrap();
                writer.add_terms("fr", terms(0..6)).unwrap();
                writer.commit().unwrap();
                writer.add_terms(lang, terms(6..6 + added)).unwrap();
                writer.commit_without_learning().unwrap();
            });
            let is_revision = [Effort::Revise, Effort::ReviseOrLearn, Effort::Learn]
                .map(|effort| prepared(&folder, effort, &Reporter::default()).is_revision);
            assert_eq!(is_revision, [true, !is_large, false], "{added} in {lang}");
        }
    }

    #[test]
    fn learning_reports_as_many_steps_as_it_announces() {
        let (folder, _) = rankers(Model::none(), true, |writer| {
            writer.add_terms("en", ["a", "b", "c", "d"]).unwrap();
            writer.add_terms("fr", ["x", "y", "z"]).unwrap();
        });
        let (sender, reports) = std::sync::mpsc::channel();
        let progress = Reporter::new(move |progress| {
            sender.send((progress.done, progress.total)).unwrap();
            ControlFlow::Continue(())
        });
        prepared(&folder, Effort::Learn, &progress);
        // Each term's hubness, six passes over the shorter list, one over the longer, and each answer.
        let steps = 7 + 6 * 3 + 4 + 7;
        assert_eq!(reports.try_iter().max(), Some((steps, Some(steps))));
    }

    #[test]
    fn only_a_ranked_pair_passes_the_check() {
        let (folder, _) = rankers(Model::none(), true, |writer| {
            accept(writer, "hub", "moyeu");
            writer.commit().unwrap();
            writer.add_terms("de", ["Nabe"]).unwrap();
            writer.commit_without_learning().unwrap();
        });
        let commit = Commit::open(folder.path(), None).unwrap();
        verify(&commit, &pair(["en", "fr"])).unwrap();
        let error = verify(&commit, &pair(["en", "de"])).unwrap_err();
        assert!(error.to_string().contains("does not cover \"Nabe\""), "{error}");
    }
}
