//! Each source term, with the few target phrases that may translate it.

use std::cmp::Reverse;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::constraints::{MiningConstraints, approved_pairs};
use super::target_phrases::{self, Shape, SourceSegments, TargetPhrase};
use super::word_alignment::WordAlignment;
use crate::corpus::miner::Miner;
use crate::corpus::order::PairOrder;
use crate::corpus::termbase::Termbase;
use crate::corpus::text::phrases::Phrases;
use crate::corpus::text::sentences::Text;
use crate::corpus::text::tagging;
use crate::error::Result;
use crate::math::Scored;
use crate::rank::Ranking;
use crate::term::Lang;

pub(super) const DEFAULT_LIMIT: usize = 5_000;
/// The target phrases that are counted, and the best of them that are encoded.
const COUNTED: usize = 32;
const ENCODED: usize = 6;
/// In so few segments, counts cannot tell a term's phrases apart.
const RARE: u32 = 2;
const DIAGONAL_PULL: f32 = 6.0;

pub(super) struct TermShortlist {
    pub term: String,
    /// How much a glossary needs the term, as far as the source alone tells. `None` for a given term.
    pub importance: Option<f32>,
    pub segments: SourceSegments,
    pub constraints: MiningConstraints,
    /// A finished shortlist has at least one phrase.
    pub phrases: Vec<TargetPhrase>,
    /// If the term has no vector, spelling stands in for each phrase's cosine.
    pub has_vector: bool,
}

impl TermShortlist {
    /// Dice, agreement and twice the cosine, summed for each phrase. The sums choose about as well
    /// as the fitted weights do, except for a rare term, which gets `None`.
    pub fn sums(&self) -> Option<Vec<f32>> {
        let sum = |phrase: &TargetPhrase| phrase.strength(&self.segments) + 2.0 * phrase.similarity;
        (self.segments.count > RARE).then(|| self.phrases.iter().map(sum).collect())
    }

    /// Encoding is slow, so counts and the word alignment choose the phrases to encode.
    fn keep_likeliest(&mut self, lang: &Lang) {
        self.phrases.sort_by_cached_key(|phrase| {
            let score = phrase.strength(&self.segments);
            (!self.constraints.approves(&phrase.text, lang), Reverse(Scored { id: 0, score }))
        });
        let mut place = 0..;
        self.phrases.retain(|phrase| place.next() < Some(ENCODED) || phrase.is_label);
    }
}

impl Miner {
    /// The shortlists of the given terms, or else of extracted ones. A term with no phrase gets none.
    pub(super) fn shortlists(
        &self,
        texts: &[Text; 2],
        given: Option<Vec<String>>,
    ) -> Result<Vec<TermShortlist>> {
        let [from, to] = texts.each_ref().map(|text| &text.vocabulary.lang);
        let source = Termbase::new(self.termbase.as_ref(), from)?;
        let target = Termbase::new(self.termbase.as_ref(), to)?;
        // The dictionary form of an extracted term may be rare, and then its inflections stand in.
        let (terms, least) = match given {
            Some(terms) => (terms.into_iter().map(|term| (term, None)).collect(), 1),
            None => (self.terms_to_translate(&texts[0], &source)?, 3),
        };
        let (terms, importances): (Vec<String>, Vec<Option<f32>>) = terms.into_iter().unzip();
        let segments = target_phrases::locate(texts, &terms, least, &self.progress)?;
        let mut lists = Vec::new();
        for ((term, importance), segments) in terms.into_iter().zip(importances).zip(segments) {
            let (constraints, phrases) = (MiningConstraints::new(&source, &target, &term)?, vec![]);
            lists.push(TermShortlist {
                term,
                importance,
                segments,
                constraints,
                phrases,
                has_vector: false,
            });
        }
        self.gather_phrases(texts, [&source, &target], &mut lists)?;
        self.count_phrases(&texts[1], &mut lists)?;
        if self.ranking == Ranking::Auto {
            lists.iter_mut().for_each(|list| list.keep_likeliest(to));
        }
        self.measure_similarities([from, to], &mut lists)?;
        lists.retain(|list| !list.phrases.is_empty());
        Ok(lists)
    }

    /// The extracted terms, each with its importance. Under a low limit there are more than will be
    /// kept, since a term's place depends on its translation too.
    fn terms_to_translate(
        &self,
        text: &Text,
        termbase: &Termbase,
    ) -> Result<Vec<(String, Option<f32>)>> {
        let limit = self.limit.unwrap_or(DEFAULT_LIMIT);
        let mut found = self.terms(text, termbase, limit.max(DEFAULT_LIMIT))?;
        if self.order == PairOrder::Importance {
            found.sort_by(|a, b| b.importance.total_cmp(&a.importance));
        }
        let spare = if self.order == PairOrder::Importance { limit.min(500) } else { 0 };
        found.truncate(limit.saturating_add(spare));
        Ok(found.into_iter().map(|term| (term.text, Some(term.importance))).collect())
    }

    /// Gives each term its target phrases, apart from those that the termbase bars.
    fn gather_phrases(
        &self,
        texts: &[Text; 2],
        [source, target]: [&Termbase; 2],
        lists: &mut [TermShortlist],
    ) -> Result<()> {
        let shape = if self.ranking == Ranking::Auto {
            let approved = approved_pairs(source, target, texts)?;
            Shape::Aligned(WordAlignment::train(texts, &approved, DIAGONAL_PULL, &self.progress)?)
        } else {
            Shape::Term(tagging::tag(&texts[1], &self.progress)?)
        };
        let vocabulary = &texts[1].vocabulary;
        lists.par_iter_mut().try_for_each(
            |TermShortlist { segments, constraints, phrases, .. }| {
                let wanted: Vec<_> =
                    constraints.approved.iter().filter_map(|term| vocabulary.find(term)).collect();
                for phrase in target_phrases::gather(texts, segments, &shape, COUNTED, &wanted)? {
                    let text = &phrase.text;
                    if !target.forbids(text)? && !constraints.rejects(text, &vocabulary.lang) {
                        phrases.push(phrase);
                    }
                }
                Ok(())
            },
        )
    }

    /// Counts the segments that have each target phrase, and scales the number of those that have
    /// its source term too up from the sample.
    fn count_phrases(&self, text: &Text, lists: &mut [TermShortlist]) -> Result<()> {
        let (mut numbers, mut sought) = (FxHashMap::default(), Phrases::default());
        for phrase in lists.iter().flat_map(|list| &list.phrases) {
            let new = numbers.len();
            if *numbers.entry(phrase.run).or_insert(new) == new {
                sought.insert(phrase.run.words(), new);
            }
        }
        let mut counts = vec![0; numbers.len()];
        for batch in text.batches(&self.progress)? {
            let found: Vec<_> = batch?.par_iter().map(|own| sought.find(&own.words)).collect();
            found.into_iter().flatten().for_each(|(number, _)| counts[number] += 1);
        }
        for TermShortlist { segments, phrases, .. } in lists {
            let (all, sampled) = (u64::from(segments.count), segments.sample.len() as u64);
            for phrase in phrases {
                phrase.count = counts[numbers[&phrase.run]];
                let scaled = u64::from(phrase.together) * all / sampled;
                phrase.together = phrase.count.min(scaled as u32);
            }
        }
        Ok(())
    }
}
