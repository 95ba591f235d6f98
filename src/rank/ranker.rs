//! Ranks the terms of one language for phrases of another.

use std::sync::Arc;

use super::evidence;
use super::hubness::{self, Hubness};
use super::judge::{self, Judge, Judges};
use super::lessons::Lessons;
use super::pool::{Field, Pool};
use super::{Phrase, Ranking};
use crate::error::Result;
use crate::math::Scored;
use crate::store::{Commit, Lexicon, Overlay, Search, TermId};
use crate::term::Lang;

/// Discounting hubs can lift a term from far down the list of neighbours.
const NEAREST: usize = 96;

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

#[derive(Clone)]
pub(crate) struct Ranker {
    pub source: Lexicon,
    pub target: Lexicon,
    pub(super) hubness: Overlay<Hubness>,
    pub(super) lessons: Option<Lessons>,
    pub judges: Arc<Judges>,
}

impl Ranker {
    pub fn open(commit: &Commit, from: &Lang, to: &Lang) -> Result<Ranker> {
        let (source, target) = (commit.lexicon(from)?, commit.lexicon(to)?);
        Ok(Ranker {
            hubness: Overlay::open(&commit.rankings, &hubness::section(&source, &target))?,
            lessons: Lessons::open(commit, source.lang(), target.lang())?,
            judges: Judges::fitted(),
            source,
            target,
        })
    }

    /// The accepted target terms, best first, and the pool that their confidence comes from.
    pub fn rank(
        &self,
        query: &Phrase,
        request: Request,
        rejected: &[TermId],
        accept: &impl Fn(TermId) -> Result<bool>,
    ) -> Result<(Vec<Ranked>, Pool)> {
        let breadth = (!request.exact).then(|| self.lookup_breadth());
        let mut pool = self.pool(query, &Field { accept, rejected, breadth, spellings: None })?;
        let confidences = self.probabilities(query, &mut pool);
        let judged = pool.ids.iter().zip(confidences);
        let mut ranked: Vec<Ranked> =
            judged.map(|(&id, confidence)| Ranked { id, score: confidence, confidence }).collect();
        let is_learned = request.ranking == Ranking::Auto && self.lessons.is_some();
        if !is_learned || ranked.len() < request.limit {
            // Where hubness has to be measured on the spot, a longer list costs too much.
            let nearest = if self.hubness.is_empty() { 10 } else { NEAREST };
            let search = Search {
                limit: nearest.max(request.limit),
                breadth: breadth.map(|breadth| breadth.max(NEAREST)),
            };
            let neighbours = query.neighbours(&self.target, search, accept)?;
            let others = neighbours.iter().filter(|near| pool.ids.binary_search(&near.id).is_err());
            ranked.extend(others.map(|near| Ranked { id: near.id, score: 0.0, confidence: 0.0 }));
            if !is_learned {
                self.rescore(query, request.ranking, &neighbours, &mut ranked)?;
            }
        }
        ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
        Ok((ranked, pool))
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

    pub(super) fn judge(&self, query: &Phrase) -> &Judge {
        if query.vector.is_some() { &self.judges.vectors } else { &self.judges.spelling }
    }

    /// The probability that each candidate is the translation.
    pub fn probabilities(&self, query: &Phrase, pool: &mut Pool) -> Vec<f32> {
        let (judge, pool) = (self.judge(query), &mut pool.evidence);
        let mut plain: Vec<f32> =
            pool.iter().map(|evidence| judge.plain.log_odds(evidence)).collect();
        judge::share_out(&mut plain);
        let Some(lessons) = &self.lessons else { return plain };

        evidence::add_contest(pool, |evidence| judge.learned.log_odds(evidence));
        let mut learned: Vec<f32> =
            pool.iter().map(|evidence| judge.final_log_odds(evidence)).collect();
        judge::share_out(&mut learned);
        // Claims assume that a term has one source. But where nearly every target is taken, as in
        // a glossary, an unseen query is most likely another way to say a stored term.
        let paraphrase =
            if query.id.is_some() { 0.0 } else { 0.9 * lessons.target.habits.matched.powi(8) };
        learned
            .iter()
            .zip(plain)
            .map(|(learned, plain)| learned + paraphrase * (plain - learned))
            .collect()
    }

    pub(super) fn hubness_of(&self, id: TermId) -> Result<Hubness> {
        match self.hubness.get(id)? {
            Some(stored) => Ok(stored),
            None => Ok(Hubness::measure(&self.target, id, &self.source)?.0),
        }
    }
}
