//! Finds the terms that are translated in several ways, with no termbase.
//!
//! Mining's word alignment says what translates each use of a term. The commonest such phrase is the
//! term's usual translation, and it accounts for every segment that has it in any form. The same is
//! then done with the segments that are left.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rayon::prelude::*;

use super::cooccurrence::{Cooccurrence, SoughtTerm, stems};
use super::report::finding::TranslationCount;
use super::segment::forms::{Lexer, TextWord};
use super::segment::rendering::TermPattern;
use super::segment::verbs;
use crate::corpus::{TermUse, TermUses, term_uses};
use crate::error::Result;
use crate::math::logistic;
use crate::progress::Reporter;
use crate::term::{Lang, key, message, words};

/// The alignment is never sure of a common term's rare translation, so little is asked of it.
const LEAST_AGREEMENT: f32 = 0.1;
/// The phrases that are tried as a term's next translation, and the most that it may get.
const TRIED: usize = 6;
const MOST_TRANSLATIONS: usize = 6;
/// A term that is less likely than this to have one sense is not reported.
const LEAST_LIKELY: f32 = 0.4;

pub(super) struct VaryingTerm {
    pub term: String,
    /// At least two, with the commonest first.
    pub counts: Vec<TranslationCount>,
    /// The position of a segment that has the second translation.
    pub example: usize,
    pub harm: f32,
}

/// One translation of a term, and the uses that it accounts for.
struct TranslationGroup<'a> {
    phrase: &'a str,
    words: Vec<TextWord>,
    uses: Vec<&'a TermUse>,
}

/// The segments of one direction, without repeats.
struct AlignedSegments<'a> {
    target: &'a Lang,
    lexers: &'a [Lexer; 2],
    words: &'a [[Vec<TextWord>; 2]],
    cooccurrence: Cooccurrence<'a>,
}

pub(super) fn find(
    languages: &[Lang; 2],
    segments: &[&[String; 2]],
    progress: &Reporter,
) -> Result<Vec<VaryingTerm>> {
    // Sorted, so that the findings do not depend on the order of the files or of their segments.
    let prose = |(at, pair): (usize, &&[String; 2])| (message::prose([&pair[0], &pair[1]]), at);
    let mut sorted: Vec<_> = segments.par_iter().enumerate().map(prose).collect();
    sorted.par_sort_unstable();
    sorted.dedup_by(|(a, _), (b, _)| a == b);
    let (prose, positions): (Vec<_>, Vec<usize>) = sorted.into_iter().unzip();

    let lexers = &languages.each_ref().map(Lexer::new);
    let words: Vec<_> =
        prose.par_iter().map(|own| [0, 1].map(|side| lexers[side].words(&own[side]))).collect();
    let cooccurrence = Cooccurrence::new(&words);
    let aligned = AlignedSegments { target: &languages[1], lexers, words: &words, cooccurrence };
    let terms = term_uses(languages, &prose, progress)?;
    let varying = terms.par_iter().filter_map(|term| aligned.variation(term));
    Ok(varying.map(|own| VaryingTerm { example: positions[own.example], ..own }).collect())
}

impl AlignedSegments<'_> {
    fn variation(&self, TermUses { term, uses }: &TermUses) -> Option<VaryingTerm> {
        let term_words = self.lexers[0].words(term);
        let segments = Vec::from_iter(uses.iter().map(|own| own.segment));
        let sought = SoughtTerm { stems: stems(&term_words).collect(), segments };
        let mut groups = self.groups(&sought, uses);
        // A verb, a noun and a name are different terms, though English spells them alike.
        let class = |group: &TranslationGroup<'_>| {
            (
                key::may_be_infinitive(group.phrase, self.target),
                group.phrase.starts_with(char::is_uppercase),
            )
        };
        let usual_class = class(groups.first()?);
        groups.retain(|group| class(group) == usual_class);
        let [usual, rival, ..] = &groups[..] else { return None };

        let departing = groups[1..].iter().map(|group| group.uses.len()).sum::<usize>() as f32;
        let likelihood = one_sense(term, uses, [usual, rival], departing);
        let count = |group: &TranslationGroup<'_>| TranslationCount {
            translation: group.phrase.to_owned(),
            segments: group.uses.len(),
        };
        let length =
            |own: &&&TermUse| (own.phrase != rival.phrase, self.words[own.segment][0].len());
        (likelihood >= LEAST_LIKELY && usual.uses.len() > 1).then_some(VaryingTerm {
            term: term.clone(),
            counts: groups.iter().map(count).collect(),
            example: rival.uses.iter().min_by_key(length)?.segment,
            harm: likelihood * departing.powf(0.2),
        })
    }

    /// The translations of a term, commonest first.
    fn groups<'a>(&self, term: &SoughtTerm<'_>, uses: &'a [TermUse]) -> Vec<TranslationGroup<'a>> {
        let mut open = Vec::from_iter(uses.iter().filter(|own| self.is_head(own)));
        let mut groups = Vec::<TranslationGroup<'_>>::new();
        for _ in 0..MOST_TRANSLATIONS {
            let Some(mut next) = self.commonest(term, &open) else { break };
            open.retain(|own| {
                next.uses.binary_search_by_key(&own.segment, |own| own.segment).is_err()
            });
            // A doubt may lower the count of a departure, but not that of the usual translation.
            if !groups.is_empty() {
                next.uses.retain(|own| self.cooccurrence.is_due_to(term, &next.words, own.segment));
            }
            // `Pinselradius` and `Kantenradius` are one translation of `radius`.
            let is_in_compounds = term.stems.len() == 1 && self.lexers[1].joins_words;
            let is_same = |own: &&mut TranslationGroup<'_>| {
                are_relatives(&own.words, &next.words)
                    || is_in_compounds && end_alike(&own.words, &next.words)
            };
            match groups.iter_mut().find(is_same) {
                Some(group) => group.uses.extend(next.uses),
                None => groups.push(next),
            }
        }
        groups.sort_by_key(|group| Reverse(group.uses.len()));
        groups
    }

    /// In English, a word that describes the next is part of a longer term, and a verb is another word.
    fn is_head(&self, TermUse { around: [before, after], .. }: &TermUse) -> bool {
        let source = &self.lexers[0];
        let describes = after.starts_with(char::is_alphabetic) && !source.forms(after).is_minor();
        !source.is_english() || !describes && !verbs::is_verb(before, &format!(" {after}"))
    }

    /// Of the phrases that surely translate the term somewhere, the one that most of these uses have.
    fn commonest<'a>(
        &self,
        term: &SoughtTerm<'_>,
        uses: &[&'a TermUse],
    ) -> Option<TranslationGroup<'a>> {
        let (lexer, mut aligned) = (&self.lexers[1], BTreeMap::<&str, Vec<usize>>::new());
        for own in uses.iter().filter(|own| {
            own.agreement >= LEAST_AGREEMENT && !own.phrase.contains(char::is_numeric)
        }) {
            aligned.entry(&own.phrase).or_default().push(own.segment);
        }
        let mut phrases = Vec::from_iter(aligned);
        phrases.sort_by_key(|(_, segments)| Reverse(segments.len()));
        let group = |(phrase, segments): &(&'a str, Vec<usize>)| {
            let (words, pattern) = (lexer.words(phrase), TermPattern::new(phrase, lexer));
            segments
                .iter()
                .take(TRIED)
                .find(|&&at| self.cooccurrence.is_due_to(term, &words, at))?;
            let has_it = |own: &&TermUse| {
                own.phrase == *phrase
                    || !pattern.find(&self.words[own.segment][1], lexer).is_empty()
            };
            Some(TranslationGroup {
                phrase,
                words,
                uses: uses.iter().copied().filter(has_it).collect(),
            })
        };
        phrases.iter().take(TRIED).filter_map(group).rev().max_by_key(|group| group.uses.len())
    }
}

/// Whether each word of one phrase has its root in the other, as `Ebenen` has in `Textebene`.
fn are_relatives(a: &[TextWord], b: &[TextWord]) -> bool {
    let is_within = |part: &[TextWord], whole: &[TextWord]| {
        let mut words = part.iter().filter(|own| !own.forms.is_minor());
        words.all(|own| whole.iter().any(|other| own.forms.shares_a_root_with(&other.forms)))
    };
    is_within(a, b) || is_within(b, a)
}

fn end_alike(a: &[TextWord], b: &[TextWord]) -> bool {
    let [a, b] = [a, b].map(|words| stems(words).last().unwrap_or_default().chars().rev());
    a.zip(b).take_while(|(a, b)| a == b).count() >= 5
}

/// The probability that a term's translations are for one sense. Short words, everyday words and
/// those that are seldom nouns have several. The weights are fitted on 370 model-labelled terms of
/// eight programs, in five languages.
fn one_sense(
    term: &str,
    uses: &[TermUse],
    [usual, rival]: [&TranslationGroup<'_>; 2],
    departing: f32,
) -> f32 {
    let as_noun = uses.iter().filter(|own| own.follows_article).count() as f32;
    let agreement: f32 = usual.uses.iter().map(|own| own.agreement).sum();
    let log_odds = 0.17 * words::letters(term).min(9) as f32
        + 0.18 * words::letters(usual.phrase).min(words::letters(rival.phrase)).min(10) as f32
        - 0.84 * f32::from(words::GENERAL.split_whitespace().any(|word| word == term))
        + 2.37 * (as_noun + 0.25) / (uses.len() + 1) as f32
        + 1.38 * agreement / usual.uses.len() as f32
        + 0.24 * departing.ln()
        - 3.2;
    logistic(log_odds)
}
