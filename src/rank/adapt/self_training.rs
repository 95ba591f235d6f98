//! Learns a pair of languages from its own terms.
//!
//! This is self-training (Yarowsky 1995; Artetxe, Labaka and Agirre 2017). Each round scores every
//! term's candidates, estimates the lists' overlap, makes a soft one-to-one assignment, and takes
//! its clear pairs as the next round's pseudo-labels. No term is scored by its own pair, so a
//! mistake cannot confirm itself.

use rayon::prelude::*;

use super::assignment::SoftAssignment;
use super::decided::DecidedPairs;
use super::term_list::{Population, TermList};
use crate::error::Result;
use crate::progress::Tally;
use crate::rank::features::catalogue::log_ratio;
use crate::rank::features::word_overlap::{WordOverlap, mean};
use crate::rank::learned::word_space::WordSpace;
use crate::rank::ranker::Ranker;
use crate::store::ranking::{
    Adaptation, AdaptedLanguage, Bids, Metric, PairStatistics, TermState, UnitTable, WordState,
};
use crate::store::{Array, TermId};

/// A short list has fewer training pairs to start from, and its rounds cost little.
const ROUNDS: usize = 3;
const SHORT_LIST_ROUNDS: usize = 5;
/// The rounds before the last only prepare it, so they take a sample of a long list: about so many
/// terms, and no less than this share.
const EARLY_BIDDERS: u32 = 10_000;
const SPARSEST_SAMPLE: u32 = 8;
const STATISTICS_SAMPLE: usize = 512;

fn rounds(shorter: u32) -> usize {
    if shorter <= EARLY_BIDDERS { SHORT_LIST_ROUNDS } else { ROUNDS }
}

/// The number of times that [`learn`] advances its tally.
pub(super) fn steps([a, b]: &[Ranker; 2]) -> u64 {
    let (a, b) = (a.source.len(), b.source.len());
    rounds(a.min(b)) as u64 * u64::from(a.min(b)) + u64::from(a) + u64::from(b)
}

/// Gives an adaptation to the two directions of a pair.
pub(crate) fn learn(
    rankers: &mut [Ranker; 2],
    decided: &[DecidedPairs; 2],
    dimensions: usize,
    tally: &Tally<'_>,
) -> Result<()> {
    // Most terms of the shorter list have a partner, so it finds the same training pairs sooner.
    let first = usize::from(rankers[1].source.len() < rankers[0].source.len());
    let (mut forward, mut backward) = (rankers[first].clone(), rankers[1 - first].clone());
    let (decided, decided_back) = (&decided[first], &decided[1 - first]);
    let lexicons = [&forward.source, &forward.target];
    let words = WordSpace::learn(lexicons)?;
    let space = WordSpace::new(lexicons, words.each_ref().map(Option::as_ref));
    let read = |side: usize| TermList::read(lexicons[side], dimensions, (space.as_ref(), side));
    let lists = [read(0)?, read(1)?];
    let [source, target] = &lists;
    let population =
        Population::new([source, target], [decided, decided_back], forward.stated_overlap)?;

    forward.adaptation = None;
    let sample = forward.source.len().div_ceil(EARLY_BIDDERS).min(SPARSEST_SAMPLE);
    let rounds = rounds(forward.source.len());
    for round in 1..=rounds {
        let step = if round < rounds { sample } else { 1 };
        let assignment =
            SoftAssignment::solve(&forward, [source, target], decided, population, step, tally)?;
        forward.adaptation = Some(fit_adaptation(
            &lists,
            &words,
            &assignment.training_pairs(decided, source, target),
        )?);
    }
    let onward = SoftAssignment::solve(&forward, [source, target], decided, population, 1, tally)?;
    backward.adaptation = forward.adaptation.take().map(Adaptation::reversed);
    let population = population.reversed(onward.overlap);
    let back =
        SoftAssignment::solve(&backward, [target, source], decided_back, population, 1, tally)?;

    if let Some(adaptation) = &mut backward.adaptation {
        adaptation.source.overlap = back.overlap.map(|overlap| overlap.source);
        adaptation.target.overlap = back.overlap.map(|overlap| overlap.target);
        for (side, bids, list) in [
            (&mut adaptation.source, onward.bids, target),
            (&mut adaptation.target, back.bids, source),
        ] {
            let taken = |bids: &Bids| Ok(1.0 - 1.0 / (1.0 + bids.of(|_| Ok(true))?.0));
            let live = list.is_live.iter().filter(|&&is_live| is_live).count();
            side.statistics.matched =
                bids.iter().map(taken).sum::<Result<f32>>()? / live.max(1) as f32;
            side.bids = bids.into_iter().collect();
        }
    }
    rankers[first].adaptation = backward.adaptation.clone().map(Adaptation::reversed);
    rankers[1 - first].adaptation = backward.adaptation;
    Ok(())
}

fn fit_adaptation(
    lists: &[TermList; 2],
    words: &[Option<Array<WordState>>; 2],
    training_pairs: &[[TermId; 2]],
) -> Result<Adaptation> {
    let mut vectors = Vec::new();
    for &[a, b] in training_pairs {
        vectors.extend(
            lists[0].lexicon.vector(a)?.zip(lists[1].lexicon.vector(b)?).map(<[_; 2]>::from),
        );
    }
    let (metric, unit_tables) = rayon::join(
        || Metric::learn(&vectors, lists.each_ref().map(|list| &list.centre[..])),
        || {
            let spellings = lists.each_ref().map(|list| &list.spellings[..]);
            UnitTable::learn(
                spellings,
                lists.each_ref().map(|list| &list.rarities[..]),
                training_pairs,
            )
        },
    );
    let side = |at: usize| -> Result<AdaptedLanguage> {
        let TermList { lexicon, centre, spellings, .. } = &lists[at];
        let mut partners = vec![None; spellings.len()];
        training_pairs.iter().for_each(|pair| partners[pair[at] as usize] = Some(pair[1 - at]));
        let state = |(id, partner): (usize, _)| {
            let length =
                lexicon.vector(id as TermId)?.map(|vector| metric.squared_length(vector, centre));
            let foreign = unit_tables[at].foreignness(&spellings[id], &unit_tables[1 - at])?;
            Ok(TermState::new(partner, length.transpose()?.unwrap_or(0.0), foreign))
        };
        let states: Vec<TermState> =
            partners.into_par_iter().enumerate().map(state).collect::<Result<_>>()?;
        Ok(AdaptedLanguage {
            centre: centre.iter().copied().collect(),
            units: unit_tables[at].clone(),
            statistics: PairStatistics {
                pairs: training_pairs.len() as f32,
                ..PairStatistics::default()
            },
            overlap: None,
            words: words[at].clone(),
            states: states.into_iter().collect(),
            bids: std::iter::empty().collect(),
        })
    };
    let mut adaptation = Adaptation { source: side(0)?, target: side(1)?, metric };
    let statistics = statistics(&adaptation, lists, training_pairs)?;
    adaptation.source.statistics = statistics;
    adaptation.target.statistics = PairStatistics {
        length_ratio: -statistics.length_ratio,
        word_count_ratio: -statistics.word_count_ratio,
        ..statistics
    };
    Ok(adaptation)
}

fn statistics(
    adaptation: &Adaptation,
    lists: &[TermList; 2],
    training_pairs: &[[TermId; 2]],
) -> Result<PairStatistics> {
    let measure = |&[a, b]: &[TermId; 2]| {
        let (source, target) = (&lists[0].spellings[a as usize], &lists[1].spellings[b as usize]);
        let comparison =
            WordOverlap::new(source, Some(a), adaptation)?.compare(b, target, false)?;
        let vectors = lists[0].lexicon.vector(a)?.zip(lists[1].lexicon.vector(b)?);
        Ok([
            log_ratio(source.letters, target.letters),
            log_ratio(source.spoken_words(), target.spoken_words()),
            source.similarity(target),
            comparison.order(),
            comparison.order().abs(),
            vectors.map_or(0.0, |(a, b)| a.dot(b)),
            comparison.words.iter().map(|words| mean(words, |word| word.associated) / 2.0).sum(),
        ])
    };
    let sample = training_pairs.par_iter().step_by(training_pairs.len() / STATISTICS_SAMPLE + 1);
    let sample: Vec<[f32; 7]> = sample.map(measure).collect::<Result<_>>()?;
    // A few imagined training pairs of an ordinary kind keep a short list from showing a false one.
    let (sum, count) =
        (|at: usize| sample.iter().map(|one| one[at]).sum::<f32>(), sample.len() as f32 + 4.0);
    Ok(PairStatistics {
        length_ratio: sum(0) / count,
        word_count_ratio: sum(1) / count,
        spelling_similarity: sum(2) / count,
        order: sum(3) / (sum(4) + 4.0),
        similarity: (sum(5) + 4.0 * 0.8) / count,
        associated: sum(6) / count,
        ..adaptation.source.statistics
    })
}
