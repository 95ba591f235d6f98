//! Why a term was suggested.

use serde::Serialize;

use super::features::catalogue::{Feature, Features};
use super::features::word_overlap::WordOverlap;
use super::phrase::Phrase;
use super::ranker::Ranker;
use super::shortlist::Shortlist;
use crate::error::Result;
use crate::store::TermId;
use crate::term::{Spelling, key, spelling};

/// Weaker ties between two words are mostly chance.
const NOTABLE: f32 = 0.3;
const MOST_SUPPORTING_PAIRS: usize = 3;

/// Why a term was suggested. It is for people: the features may differ from release to release.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Explanation {
    /// Each piece of evidence, the weightiest first.
    pub evidence: Vec<Reason>,
    /// The words of the query that have a counterpart in the term.
    pub words: Vec<WordMatch>,
    /// The competing term: another source term that the suggestion probably translates.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub competing_term: Option<String>,
}

/// One piece of evidence.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Reason {
    /// What was measured, in English.
    pub name: &'static str,
    /// The measurement.
    pub value: f32,
    /// What it adds to the log of the odds, beside the mean value among the query's candidates.
    pub effect: f32,
}

/// A word of the query and the word of the term that answers it, both in lower case.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct WordMatch {
    /// The query's word.
    pub source: String,
    /// The term's word.
    pub target: String,
    /// From 0 to 1.
    pub strength: f32,
    /// Pairs of stored terms that show the two words together. Empty for a match by spelling.
    pub taught_by: Vec<[String; 2]>,
}

impl Ranker {
    /// A term that is not on the shortlist had no evidence for it.
    pub fn explain(
        &self,
        query: &Phrase,
        shortlist: &Shortlist,
        id: TermId,
    ) -> Result<Explanation> {
        let Ok(at) = shortlist.ids.binary_search(&id) else { return Ok(Explanation::default()) };
        let (_, competitor) = self.competition(query, id)?;
        let competitor = competitor.map(|id| self.source.text(id)).transpose()?;
        Ok(Explanation {
            evidence: self.reasons(query, &shortlist.features, at),
            words: self.word_matches(query, id)?,
            competing_term: competitor.map(str::to_owned),
        })
    }

    fn reasons(&self, query: &Phrase, shortlist: &[Features], at: usize) -> Vec<Reason> {
        let reranker = self.reranker(query);
        let log_odds = |features: &Features| match self.adaptation {
            Some(_) => reranker.before_assignment(features) - features[Feature::CompetingOdds],
            None => reranker.plain.log_odds(features),
        };
        let of_words = Feature::QueryWordsMatched as usize..Feature::CompetingOdds as usize;
        let has = |features: &Features, feature: usize| {
            features[Feature::HasWords] > 0.0 || !of_words.contains(&feature)
        };
        let reason = |(feature, &name): (usize, &&'static str)| {
            let mut usual = shortlist[at].clone();
            let others = || shortlist.iter().filter(|other| has(other, feature));
            usual.0[feature] =
                others().map(|other| other.0[feature]).sum::<f32>() / others().count() as f32;
            Reason {
                name,
                value: shortlist[at].0[feature],
                effect: log_odds(&shortlist[at]) - log_odds(&usual),
            }
        };
        let used = if self.adaptation.is_some() {
            Feature::CompetitorSimilarity
        } else {
            Feature::Adapted
        };
        let used = Feature::NAMES[..used as usize].iter().enumerate();
        let mut reasons: Vec<Reason> =
            used.filter(|&(feature, _)| has(&shortlist[at], feature)).map(reason).collect();
        reasons.sort_by(|a, b| b.effect.abs().total_cmp(&a.effect.abs()));
        reasons
    }

    fn word_matches(&self, query: &Phrase, id: TermId) -> Result<Vec<WordMatch>> {
        let (from, to, term) = (self.source.lang(), self.target.lang(), self.target.text(id)?);
        let folded = [key::folded(&query.text, from), key::folded(term, to)];
        let [sources, targets] =
            folded.each_ref().map(|text| spelling::words(text).collect::<Vec<_>>());
        let matched = |source: &str, target: &str, strength, taught_by| WordMatch {
            source: source.to_owned(),
            target: target.to_owned(),
            strength,
            taught_by,
        };
        let Some(adaptation) = &self.adaptation else {
            let spelt_alike = |source: &&str| {
                let own = Spelling::new(source, from);
                let all = targets
                    .iter()
                    .map(|target| (own.similarity(&Spelling::new(target, to)), target));
                let (strength, target) = all.max_by(|a, b| a.0.total_cmp(&b.0))?;
                (strength >= NOTABLE).then(|| matched(source, target, strength, Vec::new()))
            };
            return Ok(sources.iter().take(query.spelling.words).filter_map(spelt_alike).collect());
        };

        let (overlap, other) =
            (WordOverlap::new(&query.spelling, query.id, adaptation)?, Spelling::new(term, to));
        let partner = adaptation.target.partner(Some(id))?;
        let comparison = overlap.compare(id, &other, partner.is_some() && partner != query.id)?;
        let mut matches = Vec::new();
        for (at, (word, link)) in comparison.words[0].iter().zip(comparison.links).enumerate() {
            let Some(link) = link.filter(|_| word.explained() >= NOTABLE) else { continue };
            let mut taught_by = Vec::new();
            for supporter in overlap
                .supporting(at, &other, link)?
                .into_iter()
                .filter(|&supporter| supporter != id)
            {
                if let Some(source) = adaptation.target.partner(Some(supporter))?
                    && word.associated >= NOTABLE
                    && taught_by.len() < MOST_SUPPORTING_PAIRS
                    && self.source.is_live(source)?
                    && self.target.is_live(supporter)?
                {
                    taught_by.push(
                        [self.source.text(source)?, self.target.text(supporter)?]
                            .map(str::to_owned),
                    );
                }
            }
            matches.push(matched(sources[at], targets[link], word.explained().min(1.0), taught_by));
        }
        Ok(matches)
    }
}
