//! Learns a pair of languages from its own terms.
//!
//! This is self-training (Yarowsky 1995; Artetxe, Labaka and Agirre 2017). Each round scores every
//! term's candidates, estimates the lists' overlap, makes a soft one-to-one assignment, and takes
//! its clear pairs as the next round's pseudo-labels. No term is scored by its own pair, so a
//! mistake cannot confirm itself.
//!
//! Long lists find many training pairs at once, and their passes are most of the cost. So they are
//! searched once, the candidates are scored again after one round, and both directions share them.

use rayon::prelude::*;

use super::assignment::SoftAssignment;
use super::candidates::BestEdges;
use super::decided::DecidedPairs;
use super::term_list::{Population, TermList};
use crate::error::Result;
use crate::progress::Tally;
use crate::rank::features::catalogue::log_ratio;
use crate::rank::features::word_overlap::{WordOverlap, mean};
use crate::rank::learned::word_space::WordSpace;
use crate::rank::ranker::Ranker;
use crate::rank::shortlist::Reach;
use crate::store::ranking::{
    Adaptation, AdaptedLanguage, Competition, Metric, PairStatistics, UnitTable, WordState,
};
use crate::store::{Array, Budget, Scratch, Search, TermId};

/// The rounds of self-training for a pair that is not long.
const ROUNDS: u64 = 5;
const STATISTICS_SAMPLE: usize = 512;

/// The second pass over a long list adds only what the training pairs' words lead to.
const SECOND_LOOK: Reach<'static> =
    Reach { nearest: Search { limit: 0, ef: None }, spelt_alike: 0, ..Reach::NARROW };

/// The number of times that [`learn`] advances its tally.
pub(super) fn steps([ranker, _]: &[Ranker; 2]) -> u64 {
    let (a, b) = (ranker.source.len(), ranker.target.len());
    let (shorter, longer) = (u64::from(a.min(b)), u64::from(a.max(b)));
    if ranker.is_long() { 2 * shorter } else { (ROUNDS + 1) * shorter + longer }
}

/// Gives an adaptation to the two directions of a pair.
pub(crate) fn learn(
    rankers: &mut [Ranker; 2],
    dimensions: usize,
    budget: &Budget,
    tally: &Tally<'_>,
) -> Result<()> {
    // Most terms of the shorter list have a partner, so it finds the same training pairs sooner.
    let first = usize::from(rankers[1].source.len() < rankers[0].source.len());
    let (mut forward, mut backward) = (rankers[first].clone(), rankers[1 - first].clone());
    let lexicons = [&forward.source, &forward.target];
    let [decided, decided_back] = &DecidedPairs::gather(lexicons, 0)?;
    let words = WordSpace::learn(lexicons)?;
    let space = WordSpace::new(lexicons, words.each_ref().map(Option::as_ref));
    let read =
        |side: usize| TermList::read(lexicons[side], dimensions, (space.as_ref(), side), budget);
    let lists = [read(0)?, read(1)?];
    let [source, target] = &lists;
    forward.prepared = Some([source.terms.clone(), target.terms.clone()]);
    backward.prepared = Some([target.terms.clone(), source.terms.clone()]);
    let population =
        Population::new([source, target], [decided, decided_back], forward.stated_overlap)?;

    let is_long = forward.is_long();
    let pass = |ranker: &Ranker, targets, decided, earlier: &[BestEdges]| {
        ranker.source.map_terms(budget, |id| {
            tally.advance(1)?;
            let reach = match earlier.get(id as usize) {
                _ if !is_long => Reach::TRAINING,
                None => Reach::NARROW,
                Some(edges) => Reach { known: edges.as_ref(), ..SECOND_LOOK },
            };
            if !BestEdges::are_wanted(&ranker.source, id, decided)? {
                return Ok(bytemuck::Zeroable::zeroed());
            }
            BestEdges::find(ranker, id, decided, reach, Some(targets))
        })
    };
    let fit = |assignment: &SoftAssignment| {
        fit_adaptation(&lists, &words, &assignment.training_pairs(decided, source, target))
    };

    forward.adaptation = None;
    let (mut rows, targets) = (Scratch::new(budget), target.terms.len());
    for _ in 0..if is_long { 1 } else { ROUNDS } {
        rows = pass(&forward, target, decided, &rows)?;
        // Before any learning the odds are too rough to go by, and a low estimate would starve it.
        // By spelling alone, that holds until the last round.
        let is_informed = dimensions > 0 || forward.stated_overlap.is_some();
        let population = forward.adaptation.take().filter(|_| is_informed).map(|_| population);
        forward.adaptation =
            Some(fit(&SoftAssignment::solve(&rows, targets, decided, population, budget))?);
    }
    rows = pass(&forward, target, decided, &rows)?;
    let onward = SoftAssignment::solve(&rows, targets, decided, Some(population), budget);
    if is_long {
        // The first round's tables are freed before the second's are made.
        drop(forward.adaptation.take());
        forward.adaptation = Some(fit(&onward)?);
    }
    backward.adaptation = forward.adaptation.take().map(Adaptation::reversed);
    rows = match is_long {
        true => BestEdges::reversed(&rows, targets, decided_back, budget),
        false => pass(&backward, source, decided_back, &[])?,
    };
    let population = Some(population.reversed(onward.overlap));
    let back = SoftAssignment::solve(&rows, source.terms.len(), decided_back, population, budget);

    if let Some(adaptation) = &mut backward.adaptation {
        adaptation.source.overlap = back.overlap.map(|overlap| overlap.source);
        adaptation.target.overlap = back.overlap.map(|overlap| overlap.target);
        for (side, competition, list) in [
            (&mut adaptation.source, onward.competition, target),
            (&mut adaptation.target, back.competition, source),
        ] {
            let taken = |all: &Competition| Ok(1.0 - 1.0 / (1.0 + all.among(|_| Ok(true))?.0));
            let live = list.is_live.iter().filter(|&&is_live| is_live).count();
            side.statistics.matched =
                competition.iter().map(taken).sum::<Result<f32>>()? / live.max(1) as f32;
            side.competition = competition.into_iter().collect();
        }
    }
    forward.adaptation = backward.adaptation.clone().map(Adaptation::reversed);
    (rankers[first], rankers[1 - first]) = (forward, backward);
    Ok(())
}

fn fit_adaptation(
    lists: &[TermList; 2],
    words: &[Option<Array<WordState>>; 2],
    training_pairs: &[[TermId; 2]],
) -> Result<Adaptation> {
    let mut vectors = Vec::new();
    for &[a, b] in training_pairs {
        if let Some((a, b)) = lists[0].lexicon.vector(a)?.zip(lists[1].lexicon.vector(b)?) {
            vectors.push([a, b]);
        }
    }
    let mut synonyms = Vec::new();
    for list in lists {
        synonyms.extend(list.synonyms.pairs(&list.lexicon)?);
    }
    let terms = lists.each_ref().map(|list| &*list.terms);
    let rarities = lists.each_ref().map(|list| &list.rarities[..]);
    let (metric, unit_tables) = rayon::join(
        || Metric::learn(&vectors, &synonyms, lists.each_ref().map(|list| &list.centre[..])),
        || UnitTable::learn(terms, rarities, training_pairs),
    );
    let [source, target] = [0, 1].map(|side| AdaptedLanguage {
        centre: lists[side].centre.iter().copied().collect(),
        units: unit_tables[side].clone(),
        statistics: PairStatistics { pairs: training_pairs.len() as f32, ..Default::default() },
        overlap: None,
        words: words[side].clone(),
        synonyms: Default::default(),
        states: std::iter::empty().collect(),
        competition: std::iter::empty().collect(),
        answers: None,
    });
    let mut adaptation = Adaptation { source, target, metric };
    for (side, TermList { lexicon, terms, centre, synonyms, .. }) in lists.iter().enumerate() {
        adaptation.source.synonyms = synonyms.measured(lexicon, &adaptation.metric, centre)?;
        let mut partners = vec![None; terms.len()];
        training_pairs.iter().for_each(|pair| partners[pair[side] as usize] = Some(pair[1 - side]));
        let state =
            |id| adaptation.term_state(lexicon.vector(id)?, terms.units(id), partners[id as usize]);
        let states: Vec<_> =
            (0..lexicon.len()).into_par_iter().map(state).collect::<Result<_>>()?;
        adaptation.source.states = states.into_iter().collect();
        adaptation = adaptation.reversed();
    }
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
        let (source, target) = (&lists[0].terms.spelling(a), &lists[1].terms.spelling(b));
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Model;
    use crate::rank::tests::*;

    #[test]
    fn approved_pairs_are_training_pairs_in_both_directions() {
        let (_folder, [onward, back]) = glossary();
        let (car, bus) = (id(&onward.source, "red car"), id(&onward.target, "bus lil"));
        for (ranker, from, to) in [(onward, car, bus), (back, bus, car)] {
            let Adaptation { source, target, .. } = ranker.adaptation.unwrap();
            assert_eq!(source.partner(Some(from)).unwrap(), Some(to));
            assert_eq!(target.partner(Some(to)).unwrap(), Some(from));
            // With four imagined pairs, whose cosine is 0.8. Half of each pair's words are tied at
            // 0.8 by the other two pairs, and they weigh less, being common.
            let PairStatistics { pairs, matched, similarity, associated, .. } = source.statistics;
            let common = (1.0 - 3f32.log(103.0)).powi(2);
            let tied = 0.8 * common / (1.0 + common);
            assert_near(
                [pairs, matched, similarity, associated],
                [3.0, 1.0, 3.2 / 7.0, 3.0 * tied / 7.0],
            );
        }
    }

    #[test]
    fn the_statistics_are_drawn_toward_four_ordinary_pairs_and_each_direction_has_its_own() {
        let (_folder, [ranker, _]) = rankers(Model::none(), true, |writer| {
            accept(writer, "red car", "car red gun");
            writer.add_terms("en", ["mob"]).unwrap();
        });
        let Adaptation { source, target, .. } = ranker.adaptation.unwrap();
        // Each word has three n-grams, and counts as four letters. The two shared words change places.
        let (letters, words, reversed) = (f32::ln(13.0 / 9.0), f32::ln(4.0 / 3.0), 1.0 / 1.05);
        for (found, sign, matched) in
            [(source.statistics, 1.0, 0.5), (target.statistics, -1.0, 1.0)]
        {
            assert_near(
                [found.length_ratio, found.word_count_ratio, found.spelling_similarity],
                [sign * letters / 5.0, sign * words / 5.0, 6.0 / 54f32.sqrt() / 5.0],
            );
            assert_near([found.order, found.matched], [-reversed / (reversed + 4.0), matched]);
        }
    }

    #[test]
    fn two_lists_find_their_own_training_pairs() {
        let pairs = [["anemometer", "anémomètre"], ["rotor", "rotors"], ["turbine", "turbines"]];
        let (_folder, [ranker, _]) = rankers(Model::none(), true, |writer| {
            writer.add_terms("en", ["yaw"]).unwrap();
            writer.add_terms("en", pairs.map(|[en, _]| en)).unwrap();
            writer.add_terms("fr", pairs.map(|[_, fr]| fr)).unwrap();
        });
        let english = &ranker.adaptation.as_ref().unwrap().source;
        let partner = |text| english.partner(Some(id(&ranker.source, text))).unwrap();
        for [en, fr] in pairs {
            assert_eq!(partner(en), Some(id(&ranker.target, fr)), "{en}");
        }
        assert_eq!(partner("yaw"), None);
        // Three terms in four have a partner, and none of those is certain.
        assert!((0.5..0.75).contains(&english.statistics.matched));
    }
}
