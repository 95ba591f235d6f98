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
