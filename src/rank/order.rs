//! Orders a query's shortlist, and gives each candidate its probability.

use super::features::catalogue::{self, Feature, Features};
use super::phrase::Phrase;
use super::ranker::{LONG_LIST, Ranker};
use super::ranking::Ranking;
use super::reranker;
use super::shortlist::{Reach, Retrieval, Shortlist};
use crate::error::Result;
use crate::math::Scored;
use crate::store::ranking::Hubness;
use crate::store::{Search, TermId};

/// Discounting hubs can lift a term from far down the list of neighbours.
const NEAREST: usize = 96;

/// Long lists have more wrong training pairs than any in the fit, and more rivals for a right
/// answer. So there the plain network gets this share of the log-odds, and those are lifted.
const PLAIN_SHARE: f32 = 0.25;
const LONG_LIST_LIFT: f32 = 1.25;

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
            let retrieval = Retrieval { accept, rejected, reach, prepared: None };
            let mut shortlist = self.shortlist(query, &retrieval)?;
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
        }
        ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
        Ok((ranked, shortlist))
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

    /// From 0 for a pair whose shorter list is not long, to 1 at twice that length.
    fn length_past_the_fit(&self) -> f32 {
        (self.source.len().min(self.target.len()) as f32 / LONG_LIST as f32 - 1.0).clamp(0.0, 1.0)
    }

    /// The probability that each candidate is the translation.
    pub fn probabilities(&self, query: &Phrase, shortlist: &mut Shortlist) -> Vec<f32> {
        let (reranker, shortlist) = (self.reranker(query), &mut shortlist.features);
        // In a learned pair these odds serve for paraphrases, of which the overlap says nothing.
        let prior =
            if self.adaptation.is_some() { 0.0 } else { self.assumed_overlap().log_prior() };
        let mut plain: Vec<f32> =
            shortlist.iter().map(|features| reranker.plain.log_odds(features) + prior).collect();
        reranker::softmax_with_none(&mut plain);
        let Some(adaptation) = &self.adaptation else { return plain };

        catalogue::add_assignment(shortlist);
        let length = if query.vector.is_some() { self.length_past_the_fit() } else { 0.0 };
        let log_odds = |features: &Features| {
            let learned = reranker.final_log_odds(features);
            let plain = || reranker.plain.log_odds(features) + features[Feature::Prior];
            match length > 0.0 {
                true => learned + length * (PLAIN_SHARE * (plain() - learned) + LONG_LIST_LIFT),
                false => learned,
            }
        };
        let mut learned: Vec<f32> = shortlist.iter().map(log_odds).collect();
        reranker::softmax_with_none(&mut learned);
        // The assignment gives a term one source. But where nearly every target is taken, as in
        // a glossary, an unseen query is most likely another way to say a stored term.
        let paraphrase = if query.id.is_some() {
            0.0
        } else {
            0.9 * adaptation.target.statistics.matched.powi(8)
        };
        learned
            .iter()
            .zip(plain)
            .map(|(learned, plain)| learned + paraphrase * (plain - learned))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Model;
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
    fn competition_lowers_the_odds_of_a_stored_term_and_hardly_those_of_a_paraphrase() {
        let (_folder, [mut ranker, _]) = glossary();
        score_by(&mut ranker, &[Feature::Similarity]);
        let probability = |query: &Phrase| {
            let features = vec![features(&[
                (Feature::Similarity, 9f32.ln()),
                (Feature::Odds, 2f32.ln()),
                (Feature::CompetingOdds, 8f32.ln()),
            ])];
            ranker.probabilities(query, &mut Shortlist { ids: vec![0], features })
        };
        assert_near(probability(&Phrase::stored(&ranker.source, 0).unwrap()), [0.2]);
        // Every target term is taken, so nine tenths come from the plain network.
        let unseen = Phrase::new("other", ranker.source.lang(), None);
        assert_near(probability(&unseen), [0.1 * 0.2 + 0.9 * 0.9]);
    }

    #[test]
    fn fewer_taken_targets_make_a_paraphrase_less_likely() {
        let (_folder, [mut ranker, _]) = glossary();
        score_by(&mut ranker, &[Feature::Similarity]);
        ranker.adaptation.as_mut().unwrap().target.statistics.matched = 0.5f32.powf(1.0 / 8.0);
        let query = Phrase::new("other", ranker.source.lang(), None);
        let features = vec![features(&[(Feature::Similarity, 9f32.ln())])];
        let found = ranker.probabilities(&query, &mut Shortlist { ids: vec![0], features });
        assert_near(found, [0.55 * 0.5 + 0.45 * 0.9]);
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

    #[test]
    fn long_lists_lean_toward_the_plain_network_and_are_lifted() {
        use Feature::*;
        let (_long_folder, [long, _]) = rankers(Model::none(), false, |writer| {
            writer.add_terms("en", (0..LONG_LIST * 5 / 4).map(|n| n.to_string())).unwrap();
        });
        let (_folder, [mut ranker, _]) = glossary();
        score_by(&mut ranker, &[Similarity]);
        (ranker.source, ranker.target) = (long.source.clone(), long.source);
        assert!(ranker.is_long());
        let log_odds = |vector| {
            let query = Phrase { id: Some(0), ..Phrase::new("0", ranker.source.lang(), vector) };
            let features = vec![features(&[(Similarity, 4.0), (Odds, -1.0), (Prior, 2.0)])];
            let found = ranker.probabilities(&query, &mut Shortlist { ids: vec![0], features })[0];
            (found / (1.0 - found)).ln()
        };
        // The learned log-odds are 1 and the plain ones 6. These lists are a quarter past the fit.
        assert_near([log_odds(Some(direction(0.0)))], [1.0 + (5.0 / 4.0 + 1.25) / 4.0]);
        assert_near([log_odds(None)], [1.0]);
    }
}
