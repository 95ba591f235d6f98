//! Counts the runs of words that have the shape of a term.

use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::variants;
use crate::corpus::text::grammar;
use crate::corpus::text::run::{LONGEST, Run};
use crate::corpus::text::sentences::{Place, Sentence, Text};
use crate::corpus::text::tagging::{self, Tag};
use crate::corpus::text::vocabulary::{Class, Token, Vocabulary, WordId};
use crate::error::Result;
use crate::format::is_among;
use crate::progress::Reporter;

/// Past this many runs the rarest are dropped, which bounds memory.
const MOST_COUNTED: usize = 3_000_000;
/// Titles after which a capitalised word is a person's name.
const HONORIFICS: &str = "mr mrs ms dr prof mme herr herrn frau sr sra";

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct RunCounts {
    pub all: u32,
    /// The occurrences with no noun or adjective just before the run, and those with none after it.
    pub free: [u32; 2],
    /// The occurrences that are a whole noun phrase, after an article or the like.
    pub determined: u32,
    /// The occurrences that are written as a proper name is.
    pub named: u32,
    /// A sentence that has the run, and the run's position there.
    pub example: (Place, u32),
    /// How far the example is from a good length.
    misfit: u8,
}

pub(super) struct Candidates {
    pub tags: Vec<(Tag, f32)>,
    pub runs: FxHashMap<Run, RunCounts>,
    /// Each acronym that the text defines, with what it stands for.
    pub acronyms: Vec<(WordId, Run)>,
}

impl Candidates {
    pub fn count(text: &Text, progress: &Reporter) -> Result<Candidates> {
        let vocabulary = &text.vocabulary;
        let mut all = Candidates {
            tags: tagging::tag(text, progress)?,
            runs: FxHashMap::default(),
            acronyms: Vec::new(),
        };
        let mut defined = FxHashSet::default();
        for batch in text.batches(progress)? {
            let batch = batch?;
            let found: Vec<_> =
                batch.par_iter().map(|sentence| all.occurrences(vocabulary, sentence)).collect();
            for (run, new) in found.into_iter().flatten() {
                let held = all
                    .runs
                    .entry(run)
                    .or_insert(RunCounts { misfit: u8::MAX, ..RunCounts::default() });
                (held.all, held.named) = (held.all + 1, held.named + new.named);
                held.determined += new.determined;
                held.free = [0, 1].map(|side| held.free[side] + new.free[side]);
                if new.misfit < held.misfit {
                    (held.example, held.misfit) = (new.example, new.misfit);
                }
            }
            for sentence in &batch {
                let definitions = variants::definitions(vocabulary, &sentence.words).into_iter();
                all.acronyms.extend(definitions.filter(|&definition| defined.insert(definition)));
            }
            if all.runs.len() > MOST_COUNTED {
                all.drop_rarest();
            }
        }
        Ok(all)
    }

    fn drop_rarest(&mut self) {
        let mut counts: Vec<u32> = self.runs.values().map(|counts| counts.all).collect();
        let median = *counts.select_nth_unstable(self.runs.len() / 2).1;
        self.runs.retain(|run, counts| counts.all > median || run.words().len() == 1);
    }

    fn occurrences(&self, vocabulary: &Vocabulary, sentence: &Sentence) -> Vec<(Run, RunCounts)> {
        let Sentence { words, tokens, place, .. } = sentence;
        let is_free = |at: usize| {
            words.get(at).is_none_or(|&word| self.tags[word as usize].0 != Tag::Nominal)
        };
        let is_led = |at: usize| {
            words[..at].last().is_some_and(|&word| vocabulary[word].class.leads_a_noun())
        };
        let occurrence = |span: Range<usize>| {
            let counts = RunCounts {
                all: 1,
                free: [is_free(span.start.wrapping_sub(1)), is_free(span.end)].map(u32::from),
                determined: u32::from(is_led(span.start) && is_free(span.end)),
                named: is_name(vocabulary, tokens, span.clone()).into(),
                example: (*place, span.start as u32),
                misfit: (words.len().abs_diff(20) / 8).min(200) as u8,
            };
            (Run::new(&words[span]), counts)
        };
        spans(vocabulary, &self.tags, words).into_iter().map(occurrence).collect()
    }
}

/// Where a sentence has the shape of a term.
pub(crate) fn spans(
    vocabulary: &Vocabulary,
    tags: &[(Tag, f32)],
    words: &[WordId],
) -> Vec<Range<usize>> {
    let (grammar, mut spans) = (vocabulary.grammar, Vec::new());
    let tag = |at: usize| tags[words[at] as usize].0;
    let is_word = |at: usize| matches!(tag(at), Tag::Nominal | Tag::Modifier);
    let is_head = |at: usize| tag(at) == Tag::Nominal;
    let can_start = |&at: &usize| if grammar.is_head_last { is_word(at) } else { is_head(at) };
    let can_end = |at: usize| if grammar.is_head_last { is_head(at) } else { is_word(at) };
    for start in (0..words.len()).filter(can_start) {
        for last in start..words.len().min(start + LONGEST) {
            let class = |at: usize| vocabulary[words[at]].class;
            let fits = match (tag(last), class(last)) {
                (Tag::Outside, _) => false,
                (Tag::Link, Class::Determiner) => class(last - 1) == Class::Connector,
                (Tag::Link, _) => can_end(last - 1),
                _ if last == start => true,
                // Two nouns in a row would have been written as one.
                _ if grammar.capitalises_nouns => {
                    !is_head(last - 1)
                        || is_head(last)
                            && vocabulary[words[last]].is_capitalised()
                            && last == start + 1
                }
                _ => grammar.is_head_last || is_head(last) || is_word(last - 1),
            };
            if !fits {
                break;
            }
            if can_end(last)
                && !grammar::ends_in(grammar.open_endings, &vocabulary[words[last]].folded)
            {
                spans.push(start..last + 1);
            }
        }
    }
    spans
}

/// Whether a span is written as a proper name. A term's head decides, so that
/// `Weibull distribution` is no name.
fn is_name(vocabulary: &Vocabulary, tokens: &[Token], span: Range<usize>) -> bool {
    let word = |at: usize| &vocabulary[tokens[at].word()];
    let before = (0..span.start).map(word).rfind(|word| word.folded != ".");
    if before.is_some_and(|word| is_among(&word.folded, HONORIFICS)) {
        return true;
    }
    if vocabulary.grammar.capitalises_nouns {
        return span.len() == 2 && span.clone().all(|at| word(at).is_capitalised());
    }
    let head = if vocabulary.grammar.is_head_last { span.end - 1 } else { span.start };
    let is_titled =
        |at: usize| tokens[at].is_capitalised() || at == 0 || word(at).class != Class::Content;
    word(head).is_capitalised()
        || span.clone().all(is_titled) && span.clone().any(|at| word(at).is_capitalised())
}
