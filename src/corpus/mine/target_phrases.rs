//! A source term's possible translations: phrases of the segments that are aligned with its own.

use std::hash::BuildHasher;
use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::word_alignment::{LinkSums, WordAlignment, agreement};
use crate::corpus::extract::candidates;
use crate::corpus::text::phrases::Phrases;
use crate::corpus::text::run::{LONGEST, Run};
use crate::corpus::text::sentences::{Place, Text, aligned_batches};
use crate::corpus::text::tagging::Tag;
use crate::corpus::text::vocabulary::{Class, Vocabulary, WordId};
use crate::error::Result;
use crate::progress::Reporter;

/// The segments of a term that are looked at.
const SAMPLE: usize = 32;
/// A longer segment is a page, in which every phrase meets every other.
pub(super) const LONGEST_SEGMENT: usize = 400;
/// The segments that are kept of those that are the term and nothing more.
const MOST_LABELS: usize = 8;

/// The segments that have a source term.
#[derive(Clone, Default)]
pub(super) struct SourceSegments {
    pub count: u32,
    /// The sum of the term's [`freedom`] in those segments.
    pub free: f32,
    /// A few segments, spread evenly over all, with the term's place in each.
    pub sample: Vec<([Place; 2], Range<usize>)>,
    /// The segments that are the term alone, as the label of a button or a field is.
    labels: Vec<([Place; 2], Range<usize>)>,
}

impl SourceSegments {
    fn add(&mut self, places: [Place; 2], span: Range<usize>, free: f32) {
        let stride = (self.count as usize / SAMPLE + 1).next_power_of_two();
        if (self.count as usize).is_multiple_of(stride) {
            if self.sample.len() == SAMPLE {
                self.sample = self.sample.iter().step_by(2).cloned().collect();
            }
            self.sample.push((places, span));
        }
        self.count += 1;
        self.free += free;
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct TargetPhrase {
    pub run: Run,
    pub text: String,
    /// The segments that have the phrase, with the source term and in all.
    pub together: u32,
    pub count: u32,
    /// The mean agreement of the word alignment, over the source term's segments.
    pub aligned: f32,
    /// These two are sums over the sampled segments that have both.
    pub links: LinkSums,
    pub free: f32,
    pub example: [Place; 2],
    /// Whether the phrase is the whole translation of a segment that is the term alone.
    pub is_label: bool,
    /// The phrase's cosine with the source term, or its CSLS or ISF if that is the ranking.
    pub similarity: f32,
}

impl TargetPhrase {
    pub fn dice(&self, source: &SourceSegments) -> f32 {
        2.0 * self.together as f32 / (source.count + self.count) as f32
    }

    /// The evidence for the phrase that needs no encoder.
    pub fn strength(&self, source: &SourceSegments) -> f32 {
        self.dice(source) + self.aligned
    }

    /// The phrase's lemmas, which its inflections share.
    pub fn lemmas(&self, vocabulary: &Vocabulary) -> Vec<WordId> {
        self.run.words().iter().flat_map(|&word| &vocabulary[word].lemmas).copied().collect()
    }
}

/// The share of a phrase's two ends that touch no word of substance. A fragment's ends do.
fn freedom(vocabulary: &Vocabulary, words: &[WordId], span: &Range<usize>) -> f32 {
    let beside = words[..span.start].last().into_iter().chain(words.get(span.end));
    1.0 - 0.5 * beside.filter(|&&word| vocabulary[word].class == Class::Content).count() as f32
}

/// Finds each term as it is spelt or, if fewer than `least` segments have it so, in any inflection.
pub(super) fn locate(
    texts: &[Text; 2],
    terms: &[String],
    least: u32,
    progress: &Reporter,
) -> Result<Vec<SourceSegments>> {
    let vocabulary = &texts[0].vocabulary;
    let lemmas = |words: &[WordId]| lemma_keys(vocabulary, words);
    let (mut exact, mut inflected) = (Phrases::default(), Phrases::default());
    for (number, term) in terms.iter().enumerate() {
        let Some(words) = vocabulary.find(term) else { continue };
        exact.insert(&words, 2 * number);
        inflected.insert(&lemmas(&words), 2 * number + 1);
    }
    let mut all = vec![SourceSegments::default(); 2 * terms.len()];
    for batch in aligned_batches(texts, progress)? {
        let [left, right] = batch?;
        let found: Vec<_> = left
            .par_iter()
            .map(|own| [exact.find(&own.words), inflected.find(&lemmas(&own.words))].concat())
            .collect();
        for ((left, right), found) in left.iter().zip(&right).zip(found) {
            if left.words.len().max(right.words.len()) <= LONGEST_SEGMENT {
                for (number, span) in found {
                    let free = freedom(vocabulary, &left.words, &span);
                    if is_whole(vocabulary, &left.words, &span)
                        && all[number].labels.len() < MOST_LABELS
                    {
                        all[number].labels.push(([left.place, right.place], span.clone()));
                    }
                    all[number].add([left.place, right.place], span, free);
                }
            }
        }
    }
    let choose = |both: &[SourceSegments]| {
        let mut own = both[usize::from(both[0].count < least)].clone();
        own.labels.clone_from(&both[0].labels);
        let unsampled = both[0].labels.iter().filter(|label| !own.sample.contains(label));
        own.sample.extend(Vec::from_iter(unsampled.cloned()));
        own
    };
    Ok(all.chunks(2).map(choose).collect())
}

/// A number for each word that all its inflections share.
pub(super) fn lemma_keys(vocabulary: &Vocabulary, words: &[WordId]) -> Vec<WordId> {
    let key = |&word: &WordId| match &vocabulary[word].lemmas[..] {
        [lemma] => *lemma,
        // A hyphenated word has several lemmas. No single lemma has the highest bit.
        parts => FxBuildHasher.hash_one(parts) as WordId | 1 << 31,
    };
    words.iter().map(key).collect()
}

/// Whether a span is all of a sentence, but for a colon or the like at its end.
fn is_whole(vocabulary: &Vocabulary, words: &[WordId], span: &Range<usize>) -> bool {
    let is_stop = |&word: &WordId| !vocabulary[word].folded.contains(char::is_alphanumeric);
    span.start == 0 && words[span.end..].iter().all(is_stop)
}

/// What may be a target phrase.
pub(super) enum Shape<'a> {
    /// Any run of words, the best aligned first.
    Aligned(WordAlignment<'a>),
    /// As in the paper, a term of the target language. The commonest come first.
    Term(Vec<(Tag, f32)>),
}

/// The likeliest `most` target phrases, and any of `wanted` that occur. Their `count` is not yet known.
pub(super) fn gather(
    texts: &[Text; 2],
    occurrences: &SourceSegments,
    shape: &Shape<'_>,
    most: usize,
    wanted: &[Vec<WordId>],
) -> Result<Vec<TargetPhrase>> {
    let vocabulary = &texts[1].vocabulary;
    let mut options: FxHashMap<Run, (TargetPhrase, Range<usize>, f32)> = FxHashMap::default();
    for (places, own) in &occurrences.sample {
        let [left, right] = [texts[0].sentence(places[0])?, texts[1].sentence(places[1])?];
        let is_label = occurrences.labels.iter().any(|label| label.0 == *places);
        let (spans, links) = match shape {
            Shape::Aligned(alignment) => {
                (runs(vocabulary, &right.words), alignment.links([&left, &right], own))
            }
            Shape::Term(tags) => {
                (candidates::spans(vocabulary, tags, &right.words), vec![None; right.words.len()])
            }
        };
        let mut scored: Vec<_> =
            spans.into_iter().map(|span| (agreement(&links[span.clone()]), span)).collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut seen = FxHashSet::default();
        for (aligned, span) in scored {
            let run = Run::new(&right.words[span.clone()]);
            if seen.insert(run) {
                let new = || TargetPhrase { run, example: *places, ..TargetPhrase::default() };
                let (option, first, best) =
                    options.entry(run).or_insert_with(|| (new(), span.clone(), aligned));
                (option.together, option.aligned) = (option.together + 1, option.aligned + aligned);
                option.is_label |= is_label && is_whole(vocabulary, &right.words, &span);
                option.links.add(&links, span.clone());
                option.free += freedom(vocabulary, &right.words, &span);
                if aligned > *best {
                    (option.example, *first, *best) = (*places, span, aligned);
                }
            }
        }
    }
    let is_wanted = |option: &TargetPhrase| {
        option.is_label || wanted.iter().any(|words| words == option.run.words())
    };
    let promise = |option: &TargetPhrase| option.aligned + 0.1 * option.together as f32;
    let mut options: Vec<_> = options.into_values().collect();
    options.sort_by(|(a, ..), (b, ..)| {
        let wanted_first = is_wanted(b).cmp(&is_wanted(a));
        wanted_first.then(promise(b).total_cmp(&promise(a))).then(a.run.cmp(&b.run))
    });
    let sampled = occurrences.sample.len() as f32;
    let finish = |(option, span, _): (TargetPhrase, Range<usize>, f32)| {
        Ok(TargetPhrase {
            text: vocabulary.spell(&texts[1].sentence(option.example[1])?.tokens[span], false),
            aligned: option.aligned / sampled,
            ..option
        })
    };
    options.into_iter().take(most).map(finish).collect()
}

/// The runs without punctuation that start and end with a word of substance.
pub(super) fn runs(vocabulary: &Vocabulary, words: &[WordId]) -> Vec<Range<usize>> {
    let word = |at: usize| &vocabulary[words[at]];
    let is_number = |at: usize| {
        word(at).folded.starts_with(char::is_alphanumeric) && word(at).class == Class::Mark
    };
    let is_edge = |&at: &usize| word(at).class == Class::Content || is_number(at);
    let from = |start: usize| {
        let lasts = (start..words.len().min(start + LONGEST))
            .take_while(|&at| word(at).class != Class::Mark || is_number(at));
        lasts.filter(is_edge).map(move |last| start..last + 1)
    };
    (0..words.len()).filter(is_edge).flat_map(from).collect()
}
