//! Each source term, with the few target phrases that may translate it.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::constraints::{MiningConstraints, approved_pairs};
use super::similarity::Similarities;
use super::target_phrases::{self, Shape, SourceSegments, TargetPhrase};
use super::word_alignment::WordAlignment;
use crate::corpus::miner::Miner;
use crate::corpus::termbase::Termbase;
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

pub(super) struct TermShortlist {
    pub term: String,
    pub segments: SourceSegments,
    pub constraints: MiningConstraints,
    /// At least one phrase.
    pub phrases: Vec<TargetPhrase>,
    pub similarities: Similarities,
}

impl TermShortlist {
    /// Dice, agreement and twice the cosine, summed for each phrase. The sums choose about as well
    /// as the fitted weights do, except for a rare term, which gets `None`.
    pub fn sums(&self) -> Option<Vec<f32>> {
        let sum = |(phrase, cosine): (&TargetPhrase, &f32)| {
            phrase.dice(&self.segments) + phrase.aligned + 2.0 * cosine
        };
        let sums = self.phrases.iter().zip(&self.similarities.scores).map(sum);
        (self.segments.count > RARE).then(|| sums.collect())
    }
}

impl Miner {
    /// The shortlists of the given terms, or else of extracted ones. A term with no phrase gets none.
    pub(super) fn shortlists(
        &self,
        texts: &[Text; 2],
        given: Option<Vec<String>>,
    ) -> Result<Vec<TermShortlist>> {
        let languages = texts.each_ref().map(|text| text.vocabulary.lang.clone());
        let [from, to] = &languages;
        let source = Termbase::new(self.termbase.as_ref(), from)?;
        let target = Termbase::new(self.termbase.as_ref(), to)?;
        // The dictionary form of an extracted term may be rare, and then its inflections stand in.
        let (terms, least) = match given {
            Some(terms) => (terms, 1),
            None => {
                let found = self.terms(&texts[0], &source, self.limit.unwrap_or(DEFAULT_LIMIT))?;
                (found.into_iter().map(|term| term.text).collect(), 3)
            }
        };
        let segments = target_phrases::locate(texts, &terms, least, &self.progress)?;
        let constraints: Vec<MiningConstraints> = terms
            .iter()
            .map(|term| MiningConstraints::new(&source, &target, term))
            .collect::<Result<_>>()?;

        let mut phrases = self.phrases(texts, [&source, &target], &segments, &constraints)?;
        if self.ranking == Ranking::Auto {
            for (row, phrases) in phrases.iter_mut().enumerate() {
                keep_likeliest(phrases, &segments[row], &constraints[row], to);
            }
        }
        let similarities = self.similarities(&languages, &terms, &phrases)?;
        let rows = terms.into_iter().zip(segments).zip(constraints).zip(phrases).zip(similarities);
        let lists = rows.map(|((((term, segments), constraints), phrases), similarities)| {
            TermShortlist { term, segments, constraints, phrases, similarities }
        });
        Ok(lists.filter(|list| !list.phrases.is_empty()).collect())
    }

    /// Each term's target phrases with their counts, less those that the termbase bars.
    fn phrases(
        &self,
        texts: &[Text; 2],
        [source, target]: [&Termbase; 2],
        segments: &[SourceSegments],
        constraints: &[MiningConstraints],
    ) -> Result<Vec<Vec<TargetPhrase>>> {
        let (alignment, tags);
        let shape = if self.ranking == Ranking::Auto {
            let approved = approved_pairs(source, target, texts)?;
            alignment = WordAlignment::train(texts, &approved, &self.progress)?;
            Shape::Aligned(&alignment)
        } else {
            tags = tagging::tag(&texts[1], &self.progress)?;
            Shape::Term(&tags)
        };
        let vocabulary = &texts[1].vocabulary;
        let gather = |(own, constraints): (_, &MiningConstraints)| {
            let wanted: Vec<_> =
                constraints.approved.iter().filter_map(|term| vocabulary.find(term)).collect();
            let mut found = Vec::new();
            for phrase in target_phrases::gather(texts, own, &shape, COUNTED, &wanted)? {
                let is_barred = target.forbids(&phrase.text)?
                    || constraints.rejects(&phrase.text, &vocabulary.lang);
                found.extend((!is_barred).then_some(phrase));
            }
            Ok(found)
        };
        let mut phrases =
            segments.par_iter().zip(constraints).map(gather).collect::<Result<Vec<_>>>()?;
        target_phrases::count(texts, segments, &mut phrases, &self.progress)?;
        Ok(phrases)
    }
}

/// Encoding is slow, so counts and the word alignment choose the phrases that are worth it.
fn keep_likeliest(
    phrases: &mut Vec<TargetPhrase>,
    segments: &SourceSegments,
    constraints: &MiningConstraints,
    lang: &Lang,
) {
    phrases.sort_by_cached_key(|phrase| {
        let score = phrase.dice(segments) + phrase.aligned;
        (!constraints.approves(&phrase.text, lang), Reverse(Scored { id: 0, score }))
    });
    phrases.truncate(ENCODED);
}
