//! A query's candidates, each with its features.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::features::catalogue::{self, Feature, Features};
use super::features::word_overlap::WordOverlap;
use super::phrase::Phrase;
use super::ranker::Ranker;
use crate::error::Result;
use crate::math::{Edge, Scored};
use crate::store::{Lexicon, Search, TermId};
use crate::term::Spelling;

const LEAST_EF: usize = 64;
const MOST_EF: usize = 512;
/// Among this many terms, a walk whose candidates are all unlikely has often missed a better one.
const FEWEST_SEARCHED_AGAIN: u32 = 500_000;
const UNLIKELY: f32 = 0.2;
const WIDEST_EF: usize = 4096;
/// Synonyms crowd other concepts out of the nearest terms, so up to so many times more are drawn.
const MOST_WIDENED: f32 = 2.5;
/// No list in the fit is longer, so the networks are told of no greater length.
const LONGEST_FITTED: u32 = 100_000;

/// A query's candidates, in the order of their ids. The list does not depend on how many hits are
/// asked for, and so neither does their confidence.
#[derive(Clone, Debug)]
pub(crate) struct Shortlist {
    pub ids: Vec<TermId>,
    pub features: Vec<Features>,
}

/// What a shortlist is drawn from.
pub(crate) struct Retrieval<'a, A> {
    pub accept: &'a A,
    /// Candidates that a person has ruled out for this query.
    pub rejected: &'a [TermId],
    pub reach: Reach<'a>,
}

/// How many candidates are drawn in each way.
#[derive(Clone, Copy)]
pub(crate) struct Reach<'a> {
    pub nearest: Search,
    pub spelt_alike: usize,
    pub worded_alike: usize,
    /// The candidates that an earlier search found.
    pub known: &'a [Edge],
    /// How many of the best get a closer look.
    pub finalists: usize,
}

impl Reach<'static> {
    /// Self-training can miss a candidate now and then, so it keeps few rows of the graph in view.
    pub const TRAINING: Reach<'static> = Reach::usual(Some(LEAST_EF));

    /// In a long pair, self-training must miss a few more, or it would be most of a commit's cost.
    pub const NARROW: Reach<'static> = Reach {
        nearest: Search { limit: 16, ef: Some(32) },
        spelt_alike: 4,
        worded_alike: 6,
        known: &[],
        finalists: 3,
    };

    /// The reach of a lookup. With no `ef`, every vector is scanned.
    pub const fn usual(ef: Option<usize>) -> Reach<'static> {
        let nearest = Search { limit: 40, ef };
        Reach { nearest, spelt_alike: 10, worded_alike: 12, known: &[], finalists: 8 }
    }

    /// How to search so many `terms` again, if a walk's candidates leave that worth doing.
    pub(super) fn after_walk(terms: u32, confidences: &[f32]) -> Option<Reach<'static>> {
        let is_in_doubt = confidences.iter().all(|&confidence| confidence < UNLIKELY);
        (is_in_doubt && terms >= FEWEST_SEARCHED_AGAIN).then(|| Reach::usual(Some(WIDEST_EF)))
    }
}

impl Ranker {
    /// A larger graph needs a larger `ef` to agree with a scan.
    pub(super) fn lookup_ef(&self) -> usize {
        (self.target.len().isqrt() as usize).clamp(LEAST_EF, MOST_EF)
    }

    pub fn shortlist<A: Fn(TermId) -> Result<bool>>(
        &self,
        query: &Phrase,
        retrieval: &Retrieval<'_, A>,
    ) -> Result<Shortlist> {
        let (target, adaptation) = (&self.target, self.adaptation.as_ref());
        let (mut own_partner, mut overlap, mut view) = (None, None, None);
        if let Some(adaptation) = adaptation {
            own_partner = adaptation.source.partner(query.id)?;
            overlap = Some(WordOverlap::new(&query.spelling, query.id, adaptation)?);
            if let Some(vector) = &query.vector {
                let partner = own_partner.map_or(Ok(None), |id| target.vector(id))?;
                view =
                    Some(adaptation.metric.view(vector.view(), partner, adaptation.centres()?)?);
            }
        }

        let Retrieval { reach, accept, rejected } = *retrieval;
        let synonyms = adaptation.map(|adaptation| &adaptation.target.synonyms);
        let mut found: Vec<Scored> = Vec::new();
        let probe = view.as_ref().map(|view| &view.probe).or(query.vector.as_ref());
        if let Some(probe) = probe
            && reach.nearest.limit > 0
        {
            let crowding = synonyms.map_or(1.0, |all| all.terms_per_concept()).min(MOST_WIDENED);
            let limit = (crowding * reach.nearest.limit as f32) as usize;
            let search = Search { limit, ef: reach.nearest.ef.map(|ef| ef.max(limit)) };
            found.extend(target.nearest(probe.view(), search, accept)?);
        }
        let more = if probe.is_some() { 1 } else { 3 };
        if reach.spelt_alike > 0 {
            found.extend(query.spelt_alike(target, more * reach.spelt_alike, accept)?);
        }
        if let Some(overlap) = &overlap
            && reach.worded_alike > 0
        {
            let pieces = overlap.likely_pieces()?;
            found.extend(target.sharing(&pieces, more * reach.worded_alike, accept)?);
        }
        let known = reach.known.iter().map(|edge| edge.to);
        let mut ids: Vec<TermId> = found.iter().map(|found| found.id).chain(known).collect();
        ids.sort_unstable();
        ids.dedup();
        ids.retain(|id| !rejected.contains(id));

        let concepts = ids.iter().map(|&id| synonyms.map_or(Ok(None), |all| all.row(id)));
        let concepts = concepts.collect::<Result<Vec<_>>>()?;
        let (mut shortlist, mut cosines) = (Vec::with_capacity(ids.len()), FxHashMap::default());
        for (&id, &concept) in ids.iter().zip(&concepts) {
            let spelling = match &self.prepared {
                Some([_, targets]) => targets.spelling(id),
                None => Spelling::new(target.text(id)?, target.lang()),
            };
            let mut features = self.plain_features(query, id, &spelling)?;
            if let Some((adaptation, overlap)) = adaptation.zip(overlap.as_ref()) {
                let state = adaptation.target.states.get(id)?;
                let is_paired =
                    state.is_some_and(|state| state.partner().is_some()) && own_partner != Some(id);
                let comparison = overlap.compare(id, &spelling, is_paired)?;
                features.add_word_overlap(&comparison, adaptation.source.statistics);
                features[Feature::Foreign] = state.map_or(0.0, |state| state.foreign);
                if let Some(view) = &view {
                    features[Feature::Adapted] = match target.vector(id)?.zip(state) {
                        Some((vector, state)) => view.cosine(&[vector], state.squared_length),
                        None => features[Feature::Similarity],
                    };
                }
                if let Some((synonyms, row)) = synonyms.zip(concept) {
                    features[Feature::Synonyms] = (synonyms.sets.get(row)?.len() as f32).ln();
                    if let Some(view) = &view {
                        let cosine = match cosines.entry(row) {
                            Entry::Occupied(known) => *known.get(),
                            Entry::Vacant(new) => *new.insert(synonyms.cosine(row, target, view)?),
                        };
                        features[Feature::WholeConcept] = cosine - features[Feature::Adapted];
                    }
                }
            }
            shortlist.push(features);
        }
        catalogue::compare(&mut shortlist, &concepts);
        if let Some(overlap) = &overlap {
            for features in &mut shortlist {
                features[Feature::Odds] = self.reranker(query).learned.log_odds(features);
            }
            let candidates = (&ids[..], &mut shortlist[..]);
            self.review_finalists((query, overlap), candidates, reach.finalists)?;
        }
        Ok(Shortlist { ids, features: shortlist })
    }

    fn plain_features(&self, query: &Phrase, id: TermId, spelling: &Spelling) -> Result<Features> {
        let mut features = Features::of_spellings(&query.spelling, spelling);
        let (own, other) = (query.vector.as_ref(), self.target.vector(id)?);
        let similarity = match own.zip(other) {
            Some((own, other)) => own.view().dot(other),
            None => features[Feature::Spelling],
        };
        features[Feature::Similarity] = similarity;
        features[Feature::TermCount] = log_length(&self.target);
        features[Feature::LargeEncoder] = self.has_large_encoder.into();
        // Hubness by vectors says nothing of a match by spelling.
        if self.source.len() > 0 && own.is_some() == other.is_some() {
            let hubness = self.hubness_of(id)?;
            features[Feature::AboveHubness] = similarity - hubness.mean;
            features[Feature::InvertedSoftmax] = hubness.log_odds(similarity, query.id.is_some());
            features[Feature::HasHubness] = 1.0;
        }
        Ok(features)
    }
}

pub(super) fn log_length(list: &Lexicon) -> f32 {
    (list.len().clamp(1, LONGEST_FITTED) as f32).ln()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rank::tests::*;

    #[test]
    fn a_candidate_is_measured_against_its_own_neighbours_and_the_other_candidates() {
        use Feature::*;
        let (_folder, [ranker, _]) = rankers(angles(), false, |writer| {
            writer.add_terms("en", ["at 0", "at 90"]).unwrap();
            writer.add_terms("fr", ["vers 80", "vers 30"]).unwrap();
        });
        let query = Phrase::new("new", ranker.source.lang(), Some(direction(20.0)));
        let far = measured(&ranker, &query, Reach::TRAINING, "vers 80");
        assert_near(
            [Similarity, BehindNearest, AboveHubness, HasHubness, TermCount].map(|own| far[own]),
            [0.5, 0.5 - cos(10.0), 0.5 - (cos(80.0) + cos(10.0)) / 2.0, 1.0, 2f32.ln()],
        );
    }

    #[test]
    fn only_a_doubtful_walk_of_a_huge_graph_is_followed_by_a_wider_search() {
        let ef = |terms, best| Reach::after_walk(terms, &[0.01, best]).map(|wide| wide.nearest.ef);
        assert_eq!(ef(300_000, 0.1), None);
        assert_eq!(ef(1_000_000, 0.6), None);
        assert_eq!(ef(1_000_000, 0.1), Some(Some(WIDEST_EF)));
    }

    #[test]
    fn hubness_needs_source_terms_and_says_nothing_of_a_match_by_spelling() {
        for (sources, vector) in [(&["at 0"][..], None), (&[], Some(direction(0.0)))] {
            let (_folder, [ranker, _]) = rankers(angles(), false, |writer| {
                writer.add_terms("en", sources).unwrap();
                writer.add_terms("fr", ["vers 30"]).unwrap();
            });
            let query = Phrase::new("vers", ranker.source.lang(), vector);
            assert_eq!(
                measured(&ranker, &query, Reach::TRAINING, "vers 30")[Feature::HasHubness],
                0.0
            );
        }
    }

    #[test]
    fn a_term_is_measured_with_its_synonyms() {
        use Feature::*;
        let (_folder, [ranker, _]) = rankers(angles(), true, |writer| {
            writer.add_terms("en", ["at 0", "at 180"]).unwrap();
            writer.add_terms("fr", ["vers 160", "vers 200"]).unwrap();
            add_synonyms(writer, &["vers 20", "vers 340"]);
        });
        let query = Phrase::new("new", ranker.source.lang(), Some(direction(0.0)));
        let found = |text| {
            let own = measured(&ranker, &query, Reach::TRAINING, text);
            [own[Synonyms], own[Adapted] + own[WholeConcept], own[WholeConcept]]
        };
        // The mean of the two lies in the query's direction.
        assert_near(&found("vers 20")[..2], [2f32.ln(), 1.0]);
        assert!(found("vers 20")[2] > 0.01);
        assert_eq!([found("vers 160")[0], found("vers 160")[2]], [0.0; 2]);
    }

    #[test]
    fn a_candidates_training_pair_is_left_out_once_even_if_it_is_the_querys() {
        let (_folder, [ranker, _]) = numbered(3);
        let stored = Phrase::stored(&ranker.source, id(&ranker.source, "red 0")).unwrap();
        // `red` and `lil` are tied by two pairs, and weigh less than the number, being common.
        let common = (1.0 - 3f32.log(103.0)).powi(2);
        for query in [Phrase { id: None, ..stored.clone() }, stored] {
            let found =
                measured(&ranker, &query, Reach::TRAINING, "lil 0")[Feature::TermAssociated];
            assert_near([found], [2.0 / 2.5 * common / (1.0 + common)]);
        }
    }

    #[test]
    fn a_query_without_a_vector_draws_three_times_as_many_by_spelling_and_by_words() {
        let (_folder, [ranker, _]) = numbered(8);
        let drawn = |text, spelt_alike, worded_alike| {
            let query = Phrase::new(text, ranker.source.lang(), None);
            shortlist(&ranker, &query, Reach { spelt_alike, worded_alike, ..Reach::TRAINING })
                .ids
                .len()
        };
        assert_eq!([drawn("lil", 2, 0), drawn("red", 0, 2), drawn("red", 2, 0)], [6, 6, 0]);
        assert_eq!(ranker.lookup_ef(), LEAST_EF);
    }
}
