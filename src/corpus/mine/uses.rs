//! Each use of a term in parallel text, with the words that translate it there.

use std::ops::Range;

use rayon::prelude::*;

use super::target_phrases::{LONGEST_SEGMENT, lemma_keys, runs};
use super::word_alignment::{WordAlignment, agreement};
use crate::corpus::miner::Miner;
use crate::corpus::termbase::Termbase;
use crate::corpus::text::phrases::Phrases;
use crate::corpus::text::sentences::{Sentence, Text, TextBuilder, aligned_batches};
use crate::encode::Model;
use crate::error::Result;
use crate::progress::Reporter;
use crate::term::Lang;

/// A term that is used less often cannot show a usual translation and another.
const LEAST_USES: u32 = 3;
const MOST_TERMS: usize = 5_000;
/// Each use is judged alone, so a word order that differs must not mislead it.
const DIAGONAL_PULL: f32 = 0.2;
/// What a phrase's agreement loses for each word that it has more than the term.
const COST_OF_A_WORD: f32 = 0.08;

pub(crate) struct TermUses {
    pub term: String,
    /// At most one in a segment, in the order of the segments.
    pub uses: Vec<TermUse>,
}

pub(crate) struct TermUse {
    /// The position of the segment.
    pub segment: usize,
    /// The source's words before the term and after it.
    pub around: [String; 2],
    /// Whether an article, a preposition or the like shows that the term is a noun here.
    pub follows_article: bool,
    /// The phrase of the translation that is best aligned with the term.
    pub phrase: String,
    /// From 0 to 1: how far that phrase, and no other words, translate the term.
    pub agreement: f32,
}

/// The terms of the segments' sources, with their uses. No model has a part in this.
pub(crate) fn term_uses(
    languages: &[Lang; 2],
    segments: &[[String; 2]],
    progress: &Reporter,
) -> Result<Vec<TermUses>> {
    let [source, target] = [0, 1].map(|side| {
        let mut text = TextBuilder::new(&languages[side], false)?;
        segments.iter().try_for_each(|pair| text.push(&pair[side]))?;
        text.finish()
    });
    let texts = [source?, target?];
    let miner = Miner { progress: progress.clone(), ..Miner::new(Model::none()) };
    let no_termbase = Termbase::new(None, &languages[0])?;
    let terms = miner.min_frequency(LEAST_USES).terms(&texts[0], &no_termbase, MOST_TERMS)?;

    let (vocabulary, mut sought, mut all) = (&texts[0].vocabulary, Phrases::default(), Vec::new());
    for term in terms {
        let Some(words) = vocabulary.find(&term.text) else { continue };
        sought.insert(&lemma_keys(vocabulary, &words), all.len());
        all.push(TermUses { term: term.text, uses: Vec::new() });
    }
    let (alignment, mut first) = (WordAlignment::train(&texts, &[], DIAGONAL_PULL, progress)?, 0);
    for batch in aligned_batches(&texts, progress)? {
        let [left, right] = batch?;
        let in_segment =
            |at| uses(&texts, [&left[at], &right[at]], first + at, &sought, &alignment);
        let found: Vec<_> = (0..left.len()).into_par_iter().flat_map_iter(in_segment).collect();
        found.into_iter().for_each(|(number, own)| all[number].uses.push(own));
        first += left.len();
    }
    Ok(all)
}

/// The uses in one segment, each with the number of its term.
fn uses(
    texts: &[Text; 2],
    pair @ [left, right]: [&Sentence; 2],
    segment: usize,
    sought: &Phrases,
    alignment: &WordAlignment<'_>,
) -> Vec<(usize, TermUse)> {
    if left.words.len().max(right.words.len()) > LONGEST_SEGMENT {
        return Vec::new();
    }
    let [source, target] = texts.each_ref().map(|text| &text.vocabulary);
    let phrases = runs(target, &right.words);
    let found = sought.find(&lemma_keys(source, &left.words)).into_iter();
    found
        .filter_map(|(number, span)| {
            let links = alignment.links(pair, &span);
            let content = |words: &Range<usize>| links[words.clone()].iter().flatten().count();
            let score = |words: &Range<usize>| {
                let surplus = content(words).saturating_sub(span.len());
                agreement(&links[words.clone()]) - COST_OF_A_WORD * surplus as f32
            };
            let scored = phrases.iter().rev().map(|words| (score(words), words));
            let (agreement, phrase) = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
            let near = [
                span.start.saturating_sub(2)..span.start,
                span.end..left.words.len().min(span.end + 1),
            ];
            let around = near.map(|words| source.spell(&left.tokens[words], false));
            let phrase = target.spell(&right.tokens[phrase.clone()], false);
            let before = left.words[..span.start].last();
            let follows_article = before.is_some_and(|&word| source[word].class.leads_a_noun());
            Some((number, TermUse { segment, around, follows_article, phrase, agreement }))
        })
        .collect()
}
