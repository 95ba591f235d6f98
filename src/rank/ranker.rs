//! Ranks the terms of one language for phrases of another.

use std::sync::{Arc, OnceLock};

use super::features::catalogue::{Feature, Features};
use super::learned::overlap::Overlap;
use super::learned::prepared::PreparedTerms;
use super::learned::word_space::WordSpace;
use super::phrase::Phrase;
use super::reranker::{RankingModel, RankingModels};
use crate::error::Result;
use crate::math::LARGE_ENCODER;
use crate::store::ranking::{Adaptation, Hubness, RankingTables};
use crate::store::{Commit, Lexicon, Overlay, TermId};
use crate::term::Lang;
use crate::term::words::StopWords;

/// A pair is long if both of its lists have more terms.
const LONG_LIST: u32 = 10_000;

#[derive(Clone)]
pub(crate) struct Ranker {
    pub source: Lexicon,
    pub target: Lexicon,
    pub(super) hubness: Overlay<Hubness>,
    pub(super) adaptation: Option<Adaptation>,
    /// What a user has said of the shorter list's overlap.
    pub(super) stated_overlap: Option<f32>,
    pub(super) has_large_encoder: bool,
    pub(super) stop_words: Arc<OnceLock<StopWords>>,
    /// Every source term and every target term, while a pass over them makes it worth having them ready.
    pub(super) prepared: Option<[Arc<PreparedTerms>; 2]>,
    pub rerankers: Arc<RankingModels>,
}

impl Ranker {
    pub fn open(commit: &Commit, from: &Lang, to: &Lang) -> Result<Ranker> {
        let (source, target) = (commit.lexicon(from)?, commit.lexicon(to)?);
        let RankingTables { hubness, adaptation } = commit.ranking(source.lang(), target.lang())?;
        let stated_overlap = commit.settings().stated_overlap(source.lang(), target.lang());
        Ok(Ranker {
            source,
            target,
            hubness,
            adaptation,
            stated_overlap,
            has_large_encoder: commit.settings().dimensions() >= LARGE_ENCODER,
            stop_words: Arc::default(),
            prepared: None,
            rerankers: RankingModels::fitted(),
        })
    }

    /// Both directions of a pair of languages.
    pub fn open_both(commit: &Commit, [a, b]: &[Lang; 2]) -> Result<[Ranker; 2]> {
        Ok([Ranker::open(commit, a, b)?, Ranker::open(commit, b, a)?])
    }

    /// The overlap of the two lists, if it was estimated or stated.
    pub fn overlap(&self) -> Option<Overlap> {
        let Some(Adaptation { source, target, .. }) = &self.adaptation else {
            let sizes = [self.source.len() as usize, self.target.len() as usize];
            let share = self.stated_overlap?;
            return (sizes[0] > 0).then(|| Overlap::of_shorter(share, sizes));
        };
        source.overlap.zip(target.overlap).map(|(source, target)| Overlap { source, target })
    }

    pub(super) fn is_long(&self) -> bool {
        self.source.len().min(self.target.len()) > LONG_LIST
    }

    pub(super) fn assumed_overlap(&self) -> Overlap {
        self.overlap().unwrap_or(Overlap::USUAL)
    }

    pub(super) fn word_space(&self) -> Option<WordSpace<'_>> {
        let Adaptation { source, target, .. } = self.adaptation.as_ref()?;
        WordSpace::new([&self.source, &self.target], [source.words.as_ref(), target.words.as_ref()])
    }

    pub(super) fn reranker(&self, query: &Phrase) -> &RankingModel {
        if query.vector.is_some() { &self.rerankers.vectors } else { &self.rerankers.spelling }
    }

    /// The log-odds of a shortlisted candidate, before the assignment and at the usual overlap.
    pub(super) fn unassigned_log_odds(&self, query: &Phrase, features: &Features) -> f32 {
        match self.adaptation {
            Some(_) => features[Feature::Odds],
            None => self.reranker(query).plain.log_odds(features),
        }
    }

    /// A target term's hubness: as it is stored, or else measured now.
    pub(super) fn hubness_of(&self, id: TermId) -> Result<Hubness> {
        match self.hubness.get(id)? {
            Some(stored) => Ok(stored),
            None => Ok(Hubness::of(&Hubness::neighbours(&self.target, id, &self.source)?)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rank::tests::*;

    #[test]
    fn the_odds_before_the_assignment_are_the_plain_ones_until_a_pair_is_learned() {
        let (_folder, [mut ranker, _]) = glossary();
        score_by(&mut ranker, &[Feature::Similarity]);
        let query = Phrase::new("new", ranker.source.lang(), None);
        let features = features(&[(Feature::Similarity, 2.0), (Feature::Odds, 3.0)]);
        assert_eq!(ranker.unassigned_log_odds(&query, &features), 3.0);
        ranker.adaptation = None;
        assert_eq!(ranker.unassigned_log_odds(&query, &features), 2.0);
    }

    #[test]
    fn a_stated_overlap_says_nothing_of_a_language_without_terms() {
        let (_folder, [mut ranker, _]) =
            rankers(angles(), false, |writer| writer.add_terms("fr", ["vers 0"]).unwrap());
        ranker.stated_overlap = Some(0.5);
        assert_eq!(ranker.overlap(), None);
    }
}
