//! Which words translate which: IBM model 1 in both directions, with a pull toward the diagonal.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::corpus::text::sentences::{Sentence, Text, aligned_batches};
use crate::corpus::text::vocabulary::{Class, Vocabulary, WordId};
use crate::error::Result;
use crate::progress::Reporter;

/// The pairs of words that training looks at. A larger corpus is sampled evenly.
const MOST_CELLS: u64 = 12_000_000;
const LONGEST_TRAINED: usize = 60;
const ROUNDS: usize = 5;
/// The weight of the chance that a word translates nothing.
const UNALIGNED: f32 = 1e-3;
/// The probability that is assumed for a pair of words that training never saw.
const UNSEEN: f32 = 1e-3;
/// How many segments an approved pair counts for.
const APPROVAL: usize = 5;

pub(super) struct WordAlignment<'a> {
    vocabularies: [&'a Vocabulary; 2],
    slots: FxHashMap<[WordId; 2], u32>,
    /// For each side, the probability of each slot's word on that side, given the other.
    odds: [Vec<f32>; 2],
    pull: f32,
}

/// The positions and lemmas of the words that can be aligned.
fn content(vocabulary: &Vocabulary, words: &[WordId]) -> Vec<(usize, WordId)> {
    let all = words.iter().map(|&word| &vocabulary[word]).enumerate();
    all.filter(|(_, word)| word.class == Class::Content)
        .filter_map(|(at, word)| Some((at, *word.lemmas.last()?)))
        .collect()
}

fn nearness([i, j]: [usize; 2], [n, m]: [usize; 2], pull: f32) -> f32 {
    let distance = ((i as f32 + 0.5) / n as f32 - (j as f32 + 0.5) / m as f32).abs();
    1.0 / (1.0 + pull * distance).powi(2)
}

/// Visits each pair of a word on `side` and a word on the other side, with the probability that the
/// first translates the second.
fn posteriors(
    side: usize,
    size: [usize; 2],
    pull: f32,
    odds: impl Fn([usize; 2]) -> f32,
    mut visit: impl FnMut([usize; 2], f32),
) {
    let mut weights = Vec::new();
    for own in 0..size[side] {
        let cell = |other| if side == 0 { [own, other] } else { [other, own] };
        weights.clear();
        let cells = (0..size[1 - side]).map(cell);
        weights.extend(cells.map(|cell| odds(cell) * nearness(cell, size, pull)));
        let total = UNALIGNED + weights.iter().sum::<f32>();
        weights.iter().enumerate().for_each(|(other, weight)| visit(cell(other), weight / total));
    }
}

impl<'a> WordAlignment<'a> {
    /// The higher `pull` is, the more a word's translation is expected at the word's own place.
    pub fn train(
        texts: &'a [Text; 2],
        approved: &[[Vec<WordId>; 2]],
        pull: f32,
        progress: &Reporter,
    ) -> Result<WordAlignment<'a>> {
        let vocabularies = texts.each_ref().map(|text| &text.vocabulary);
        let (mut slots, mut cells, mut sizes) = (FxHashMap::default(), Vec::new(), Vec::new());
        let mut add = |pair: [&[WordId]; 2]| {
            let [left, right] = [0, 1].map(|side| content(vocabularies[side], pair[side]));
            if left.len().max(right.len()) <= LONGEST_TRAINED {
                sizes.push([left.len(), right.len()]);
                for words in left.iter().flat_map(|a| right.iter().map(|b| [a.1, b.1])) {
                    let new = slots.len() as u32;
                    cells.push(*slots.entry(words).or_insert(new));
                }
            }
        };
        approved.iter().cycle().take(APPROVAL * approved.len()).for_each(|[a, b]| add([a, b]));
        let words = |side: usize| {
            let content =
                vocabularies[side].words.iter().filter(|word| word.class == Class::Content);
            content.map(|word| u64::from(word.count)).sum::<u64>()
        };
        let stride =
            (words(0) * words(1) / texts[0].count.max(1)).div_ceil(MOST_CELLS).max(1) as usize;
        for batch in aligned_batches(texts, progress)? {
            let [left, right] = batch?;
            left.iter().zip(&right).step_by(stride).for_each(|(a, b)| add([&a.words, &b.words]));
        }

        let train = |side: usize| {
            let mut odds = vec![0.1; slots.len()];
            for _ in 0..ROUNDS {
                let (mut counts, mut start) = (vec![0.0; slots.len()], 0);
                for &size in &sizes {
                    let slot = |[i, j]: [usize; 2]| cells[start + i * size[1] + j] as usize;
                    let add = |cell, share| counts[slot(cell)] += share;
                    posteriors(side, size, pull, |cell| odds[slot(cell)], add);
                    start += size[0] * size[1];
                }
                // The head start keeps a rare word from collecting every word beside it.
                let mut totals: FxHashMap<WordId, f32> = FxHashMap::default();
                for (words, &slot) in &slots {
                    *totals.entry(words[1 - side]).or_insert(1.0) += counts[slot as usize];
                }
                for (words, &slot) in &slots {
                    odds[slot as usize] = counts[slot as usize] / totals[&words[1 - side]];
                }
            }
            odds
        };
        let odds = rayon::join(|| train(0), || train(1)).into();
        Ok(WordAlignment { vocabularies, slots, odds, pull })
    }

    /// Two numbers for each target word: the probability that the word translates a span of the
    /// source, and the share of the span's words that translate the word.
    pub fn links(&self, pair: [&Sentence; 2], span: &Range<usize>) -> Vec<Option<[f32; 2]>> {
        let [left, right] = [0, 1].map(|side| content(self.vocabularies[side], &pair[side].words));
        let (size, mut links) = ([left.len(), right.len()], vec![None; pair[1].words.len()]);
        let inside = left.iter().filter(|(at, _)| span.contains(at)).count() as f32;
        for side in [0, 1] {
            let odds = |[i, j]: [usize; 2]| {
                let slot = self.slots.get(&[left[i].1, right[j].1]);
                slot.map_or(UNSEEN, |&slot| self.odds[side][slot as usize])
            };
            posteriors(side, size, self.pull, odds, |[i, j], share| {
                let link = links[right[j].0].get_or_insert([0.0; 2]);
                if span.contains(&left[i].0) {
                    link[1 - side] += if side == 0 { share / inside } else { share };
                }
            });
        }
        links
    }
}

/// From 0 to 1: how far these target words, and no others, translate the span.
pub(super) fn agreement(links: &[Option<[f32; 2]>]) -> f32 {
    let [precision, recall] = precision_and_recall(links);
    2.0 * precision * recall / (precision + recall).max(1e-6)
}

fn precision_and_recall(links: &[Option<[f32; 2]>]) -> [f32; 2] {
    let words = links.iter().flatten();
    let precision =
        words.clone().map(|link| link[0]).sum::<f32>() / words.clone().count().max(1) as f32;
    [precision, words.map(|link| link[1]).sum()]
}

/// How a target phrase is linked to a span of the source, summed over segments.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct LinkSums {
    pub segments: f32,
    pub precision: f32,
    pub recall: f32,
    /// The link of the phrase's least linked word, which is weak if the phrase has a word too many.
    pub weakest: f32,
    /// The stronger link of the two words beside the phrase, which is strong if the phrase is cut
    /// short.
    pub beside: f32,
}

impl LinkSums {
    pub fn add(&mut self, links: &[Option<[f32; 2]>], phrase: Range<usize>) {
        let before = links[..phrase.start].iter().flatten().next_back();
        let after = links[phrase.end..].iter().flatten().next();
        let inside = &links[phrase];
        let [precision, recall] = precision_and_recall(inside);
        self.segments += 1.0;
        self.precision += precision;
        self.recall += recall;
        self.weakest += inside.iter().flatten().map(|link| link[0]).reduce(f32::min).unwrap_or(0.0);
        self.beside += before.into_iter().chain(after).map(|link| link[0]).fold(0.0, f32::max);
    }
}
