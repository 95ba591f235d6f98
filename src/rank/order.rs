//! Orders a query's shortlist, and gives each candidate its probability.

use rustc_hash::FxHashMap;

use super::features::catalogue::{self, Feature, Features};
use super::phrase::Phrase;
use super::ranker::Ranker;
use super::ranking::Ranking;
use super::reranker;
use super::shortlist::{Reach, Retrieval, Shortlist};
use crate::error::Result;
use crate::math::Scored;
use crate::store::ranking::Hubness;
use crate::store::{Search, TermId};

/// Discounting hubs can lift a term from far down the list of neighbours.
const NEAREST: usize = 96;

/// The novelty from which a query's spelling is strange. Only a learned pair measures it.
const STRANGE: f32 = 0.7;
/// A query that is spelt this much like a stored term is no nonsense.
const FAMILIAR: f32 = 0.35;
/// The confidence that some candidate must have, or the query is taken for nonsense.
const LEAST_FOR_A_STRANGE_QUERY: f32 = 0.15;
const LEAST_FOR_ANY_QUERY: f32 = 0.01;

/// What a lookup asks of the ranking.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Request {
    pub ranking: Ranking,
    pub limit: usize,
    pub exact: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Ranked {
    pub id: TermId,
    pub score: f32,
    pub confidence: f32,
}

impl Ranker {
    /// The accepted target terms, best first, and the shortlist that their confidence comes from.
    pub fn rank(
        &self,
        query: &Phrase,
        request: Request,
        rejected: &[TermId],
        accept: &impl Fn(TermId) -> Result<bool>,
    ) -> Result<(Vec<Ranked>, Shortlist)> {
        let ef = (!request.exact).then(|| self.lookup_ef());
        let judge = |reach| -> Result<_> {
            let retrieval = Retrieval { accept, rejected, reach };
            let mut shortlist = self.shortlist(query, &retrieval)?;
            self.add_setting(query, &mut shortlist)?;
            Ok((self.probabilities(query, &mut shortlist), shortlist))
        };
        let (mut confidences, mut shortlist) = judge(Reach::usual(ef))?;
        let has_walked = ef.is_some() && query.vector.is_some();
        if has_walked && let Some(wider) = Reach::after_walk(self.target.len(), &confidences) {
            (confidences, shortlist) = judge(wider)?;
        }
        let scored = shortlist.ids.iter().zip(confidences);
        let mut ranked: Vec<Ranked> =
            scored.map(|(&id, confidence)| Ranked { id, score: confidence, confidence }).collect();
        let is_learned = request.ranking == Ranking::Auto && self.adaptation.is_some();
        if is_learned {
            ranked = self.by_concept(ranked)?;
        }
        if !is_learned || ranked.len() < request.limit {
            // Where hubness has to be measured on the spot, a longer list costs too much.
            let nearest = if self.hubness.is_empty() { 10 } else { NEAREST };
            let search =
                Search { limit: nearest.max(request.limit), ef: ef.map(|ef| ef.max(NEAREST)) };
            let neighbours = query.neighbours(&self.target, search, accept)?;
            let others =
                neighbours.iter().filter(|near| shortlist.ids.binary_search(&near.id).is_err());
            ranked.extend(others.map(|near| Ranked { id: near.id, score: 0.0, confidence: 0.0 }));
            if !is_learned {
                self.rescore(query, request.ranking, &neighbours, &mut ranked)?;
            }
            if request.ranking == Ranking::Auto {
                ranked = self.by_concept(ranked)?;
            }
        }
        if is_learned {
            ranked.iter_mut().for_each(|own| own.score = own.confidence);
        }
        ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
        Ok((ranked, shortlist))
    }

    /// Whether the query is spelt like nothing that is stored, and has no likely candidate.
    pub fn takes_for_nonsense(
        &self,
        query: &Phrase,
        ranked: &[Ranked],
        shortlist: &Shortlist,
    ) -> Result<bool> {
        let least = match (&self.adaptation, shortlist.features.first()) {
            (Some(_), Some(features)) if features[Feature::Novelty] < STRANGE => return Ok(false),
            (Some(_), _) => LEAST_FOR_A_STRANGE_QUERY,
            (None, _) => LEAST_FOR_ANY_QUERY,
        };
        if ranked.iter().any(|candidate| candidate.confidence >= least) {
            return Ok(false);
        }
        // In a short list most n-grams are rare, so novelty alone would not spare a known word.
        let spelt = Phrase { vector: None, ..query.clone() };
        let search = Search { limit: 4, ef: None };
        let alike = spelt.neighbours(&self.source, search, &|id| self.source.is_live(id))?;
        Ok(alike.iter().all(|term| term.score < FAMILIAR))
    }

    /// Keeps the best term of each concept, with the probability that any of its terms is right.
    fn by_concept(&self, mut ranked: Vec<Ranked>) -> Result<Vec<Ranked>> {
        ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
        let (mut kept, mut places) = (Vec::<Ranked>::new(), FxHashMap::<_, usize>::default());
        for candidate in ranked {
            let mut uses = self.target.uses(candidate.id)?;
            uses.retain(|used| used.is_in_concept());
            match uses.iter().filter_map(|used| places.get(&used.record)).min() {
                Some(&at) => {
                    kept[at].confidence = (kept[at].confidence + candidate.confidence).min(1.0)
                }
                None => {
                    places.extend(uses.iter().map(|used| (used.record, kept.len())));
                    kept.push(candidate);
                }
            }
        }
        Ok(kept)
    }

    fn rescore(
        &self,
        query: &Phrase,
        ranking: Ranking,
        neighbours: &[Scored],
        ranked: &mut [Ranked],
    ) -> Result<()> {
        let ranking = if self.source.len() == 0 { Ranking::Cosine } else { ranking };
        let own = Hubness::of(neighbours);
        for Ranked { id, score, .. } in ranked {
            let similarity = query.similarity(&self.target, *id)?;
            *score = match ranking {
                Ranking::Cosine => similarity,
                Ranking::Auto | Ranking::Csls => self.hubness_of(*id)?.csls(similarity, own),
                Ranking::Isf => self.hubness_of(*id)?.isf(similarity),
            };
        }
        Ok(())
    }

    /// The probability that each candidate is the translation.
    fn probabilities(&self, query: &Phrase, shortlist: &mut Shortlist) -> Vec<f32> {
        let (reranker, shortlist) = (self.reranker(query), &mut shortlist.features);
        if self.adaptation.is_some() {
            catalogue::add_assignment(shortlist);
        }
        let log_odds = |features: &Features| match self.adaptation {
            Some(_) => reranker.final_log_odds(features),
            None => reranker.plain.log_odds(features) + self.assumed_overlap().log_prior(),
        };
        let mut shares: Vec<f32> = shortlist.iter().map(log_odds).collect();
        reranker::softmax_with_none(&mut shares);
        shares
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rank::tests::*;

    #[test]
    fn the_plain_rankings_follow_their_formulas_and_share_one_confidence() {
        let (_folder, [mut ranker, _]) = rankers(angles(), false, |writer| {
            writer.add_terms("en", ["at 0", "at 90"]).unwrap();
            writer.add_terms("fr", ["vers 80", "vers 30"]).unwrap();
        });
        score_by(&mut ranker, &[Feature::Similarity]);
        let query = Phrase::stored(&ranker.source, id(&ranker.source, "at 0")).unwrap();
        let rank = |ranking, rejected: &[TermId]| {
            let request = Request { ranking, limit: 10, exact: true };
            ranker.rank(&query, request, rejected, &|id| Ok(!rejected.contains(&id))).unwrap().0
        };
        let scores = |ranking| Vec::from_iter(rank(ranking, &[]).iter().map(|hit| hit.score));
        let (near, far) = (cos(30.0), cos(80.0));
        assert_near(scores(Ranking::Cosine), [near, far]);
        let own = (near + far) / 2.0;
        let csls = [
            2.0 * near - (near + cos(60.0)) / 2.0 - own,
            2.0 * far - (far + cos(10.0)) / 2.0 - own,
        ];
        assert_near(scores(Ranking::Csls), csls);
        assert_near(scores(Ranking::Auto), csls);
        assert_near(scores(Ranking::Isf), [0.0, 30.0 * (far - cos(10.0))]);

        let total = 1.0 + near.exp() + far.exp();
        for &ranking in Ranking::ALL {
            let confidences = Vec::from_iter(rank(ranking, &[]).iter().map(|hit| hit.confidence));
            assert_near(confidences, [near.exp() / total, far.exp() / total]);
        }
        let left = rank(Ranking::Cosine, &[id(&ranker.target, "vers 30")]);
        assert_eq!(left.len(), 1);
        assert_near([left[0].confidence], [far.exp() / (1.0 + far.exp())]);
    }

    #[test]
    fn a_stated_overlap_scales_the_odds_of_a_pair_that_is_not_learned() {
        let (_folder, [mut ranker, _]) =
            rankers(angles(), false, |writer| accept(writer, "a 0", "b 0"));
        score_by(&mut ranker, &[Feature::Similarity]);
        ranker.stated_overlap = Some(0.5);
        let query = Phrase::new("other", ranker.source.lang(), None);
        let features = vec![features(&[(Feature::Similarity, 4f32.ln())])];
        // An overlap of a half has a quarter of the usual odds.
        assert_near(ranker.probabilities(&query, &mut Shortlist { ids: vec![0], features }), [0.5]);
    }

    #[test]
    fn a_concept_is_suggested_once_with_the_probability_of_all_its_terms() {
        let (_folder, [mut ranker, _]) = rankers(angles(), false, |writer| {
            writer.add_terms("fr", ["vers 20"]).unwrap();
            add_synonyms(writer, &["vers 40", "vers 30"]);
        });
        score_by(&mut ranker, &[Feature::Similarity]);
        let query = Phrase::new("new", ranker.source.lang(), Some(direction(0.0)));
        let rank = |ranking| {
            let request = Request { ranking, limit: 10, exact: true };
            ranker.rank(&query, request, &[], &|_| Ok(true)).unwrap().0
        };
        let (terms, concepts) = (rank(Ranking::Cosine), rank(Ranking::Auto));
        assert_eq!(Vec::from_iter(concepts.iter().map(|hit| hit.id)), [terms[0].id, terms[1].id]);
        assert_near([concepts[1].confidence], [terms[1].confidence + terms[2].confidence]);
    }

    #[test]
    fn a_learned_ranking_goes_by_confidence_and_adds_neighbours_only_to_reach_the_limit() {
        let (_folder, [ranker, _]) = rankers(angles(), true, |writer| {
            writer.add_terms("en", ["at 0"]).unwrap();
            writer.add_terms("fr", (1..=60).map(|n| format!("vers {}", 3 * n))).unwrap();
        });
        let query = Phrase::new("new", ranker.source.lang(), Some(direction(0.0)));
        let rank = |ranking, limit| {
            let request = Request { ranking, limit, exact: true };
            ranker.rank(&query, request, &[], &|_| Ok(true)).unwrap().0
        };
        let (shortlisted, all) = (rank(Ranking::Auto, 40), rank(Ranking::Auto, 60));
        assert_eq!([shortlisted.len(), all.len()], [40, 60]);
        assert!(all.iter().all(|hit| hit.score == hit.confidence));
        assert_eq!(all.partition_point(|hit| hit.confidence > 0.0), 40);
        assert_near([rank(Ranking::Cosine, 1)[9].score], [cos(30.0)]);
    }
}
