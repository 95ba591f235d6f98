//! Why a term was suggested.

use std::collections::BTreeSet;

use serde::Serialize;

use super::features::catalogue::{Feature, Features};
use super::features::word_overlap::{WordOverlap, mean};
use super::phrase::Phrase;
use super::ranker::Ranker;
use super::shortlist::Shortlist;
use crate::error::Result;
use crate::store::TermId;
use crate::term::spelling::{self, MOST_WORDS};
use crate::term::{Spelling, key};

/// Weaker ties between two words are mostly chance.
const NOTABLE: f32 = 0.3;
/// A tie is in doubt if one of its words has another of this share of its strength.
const CLEAR: f32 = 0.85;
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

    /// The words that are each other's best match, and clearly so. Words that always come together
    /// are tied to the same words of the other language, and then none of them is named.
    fn word_matches(&self, query: &Phrase, id: TermId) -> Result<Vec<WordMatch>> {
        let (from, to) = (self.source.lang(), self.target.lang());
        let folded = [key::folded(&query.text, from), key::folded(self.target.text(id)?, to)];
        let [sources, targets] = folded.each_ref().map(|text| {
            let mut seen = BTreeSet::new();
            Vec::from_iter(spelling::words(text).filter(|&word| seen.insert(word)).take(MOST_WORDS))
        });
        let rows = sources.iter().map(|source| self.ties(query, source, id, &targets));
        let rows = rows.collect::<Result<Vec<_>>>()?;
        let mut matches = Vec::new();
        for row in &rows {
            for (link, tie) in row.iter().enumerate().filter(|(_, tie)| tie.strength >= NOTABLE) {
                let rivals = row.iter().chain(rows.iter().map(|row| &row[link]));
                // The tie itself is in its row and in its column.
                if rivals.filter(|rival| rival.strength > CLEAR * tie.strength).count() == 2 {
                    matches.push(tie.clone());
                }
            }
        }
        Ok(matches)
    }

    /// How strongly a word of the query is tied to each word of a candidate.
    fn ties(
        &self,
        query: &Phrase,
        word: &str,
        id: TermId,
        words: &[&str],
    ) -> Result<Vec<WordMatch>> {
        let own = Spelling::new(word, self.source.lang());
        let overlap = self.adaptation.as_ref().map(|all| WordOverlap::new(&own, query.id, all));
        let learned = self.adaptation.as_ref().zip(overlap.transpose()?);
        let tie = |&target: &&str| {
            let other = Spelling::new(target, self.target.lang());
            let (mut strength, mut taught_by) = (own.similarity(&other), Vec::new());
            if let Some((adaptation, overlap)) = &learned {
                let partner = adaptation.target.partner(Some(id))?;
                let found =
                    overlap.compare(id, &other, partner.is_some() && partner != query.id)?;
                let [a, b] = found.words.map(|words| mean(&words, |word| word.associated));
                strength = strength.max(a.midpoint(b)).min(1.0);
                for target in overlap.supporting(&other)?.into_iter().filter(|&own| own != id) {
                    if a.midpoint(b) >= NOTABLE
                        && taught_by.len() < MOST_SUPPORTING_PAIRS
                        && let Some(source) = adaptation.target.partner(Some(target))?
                        && self.source.is_live(source)?
                        && self.target.is_live(target)?
                    {
                        let pair = [self.source.text(source)?, self.target.text(target)?];
                        taught_by.push(pair.map(str::to_owned));
                    }
                }
            }
            Ok(WordMatch {
                source: word.to_owned(),
                target: target.to_owned(),
                strength,
                taught_by,
            })
        };
        words.iter().map(tie).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Model;
    use crate::rank::shortlist::Reach;
    use crate::rank::tests::*;

    fn weightiest<const N: usize>(reasons: &[Reason]) -> [(&str, f32, f32); N] {
        std::array::from_fn(|at| (reasons[at].name, reasons[at].value, reasons[at].effect))
    }

    fn explain(ranker: &Ranker, query: &Phrase, term: &str) -> Explanation {
        let shortlist = shortlist(ranker, query, Reach::TRAINING);
        ranker.explain(query, &shortlist, id(&ranker.target, term)).unwrap()
    }

    fn only_match(explanation: &Explanation) -> &WordMatch {
        assert_eq!(explanation.words.len(), 1, "{:?}", explanation.words);
        &explanation.words[0]
    }

    #[test]
    fn an_effect_is_measured_from_the_mean_of_the_candidates_that_have_the_feature() {
        use Feature::*;
        let (_folder, [mut ranker, _]) = glossary();
        score_by(&mut ranker, &[Similarity, Adapted, WordsMatched]);
        let query = Phrase::new("new", ranker.source.lang(), None);
        let shortlist = [
            features(&[(Similarity, 6.0), (Adapted, -3.0), (WordsMatched, 5.0), (HasWords, 1.0)]),
            features(&[(CompetingOdds, 3.0), (WordsMatched, 3.0), (HasWords, 1.0)]),
            features(&[(CompetingOdds, 6.0)]),
        ];
        let name = |feature| Feature::NAMES[feature as usize];
        assert_eq!(
            weightiest(&ranker.reasons(&query, &shortlist, 0)),
            [
                (name(CompetingOdds), 0.0, 3.0),
                (name(Adapted), -3.0, -2.0),
                (name(WordsMatched), 5.0, 1.0)
            ]
        );
        let without_words = ranker.reasons(&query, &shortlist, 2);
        assert!(without_words.iter().all(|reason| reason.name != name(WordsMatched)));

        ranker.adaptation = None;
        let plain = ranker.reasons(&query, &shortlist, 0);
        assert_eq!((weightiest(&plain), plain.len()), ([("cosine", 6.0, 4.0)], Adapted as usize));
    }

    #[test]
    fn words_are_matched_by_spelling_where_nothing_is_learned() {
        let (_folder, [ranker, _]) = rankers(Model::none(), false, |writer| {
            writer.add_terms("fr", ["gold Rat", "mug"]).unwrap();
        });
        let query = Phrase::new("Rate fox", ranker.source.lang(), None);
        let explanation = explain(&ranker, &query, "gold Rat");
        let WordMatch { source, target, strength, .. } = only_match(&explanation);
        assert_eq!([source, target], ["rate", "rat"]);
        // They share two n-grams, of four and three.
        assert_near([*strength], [2.0 / 12f32.sqrt()]);
        assert_eq!(explain(&ranker, &query, "mug"), Explanation::default());
    }

    #[test]
    fn a_learned_match_names_the_other_pairs_that_taught_it() {
        let (_folder, [ranker, _]) = glossary();
        let stored = Phrase::stored(&ranker.source, id(&ranker.source, "red car")).unwrap();
        let unseen = Phrase::new("red dog", ranker.source.lang(), None);
        for (query, competitor) in [(stored, None), (unseen, Some("red car"))] {
            let explanation = explain(&ranker, &query, "bus lil");
            let mut found = only_match(&explanation).clone();
            found.taught_by.sort();
            assert_eq!([found.source, found.target], ["red", "lil"]);
            assert_near([found.strength], [2.0 / 2.5]);
            assert_eq!(found.taught_by, [["red hat", "mug lil"], ["red pen", "tip lil"]]);
            assert_eq!(explanation.competing_term.as_deref(), competitor);
        }
    }

    #[test]
    fn no_more_than_three_pairs_are_named() {
        let (_folder, [ranker, _]) = numbered(6);
        let query = Phrase::new("red", ranker.source.lang(), None);
        assert_eq!(only_match(&explain(&ranker, &query, "lil 0")).taught_by.len(), 3);
    }
}
