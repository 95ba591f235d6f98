//! Turns the ranking's candidates into hits, without those that people have ruled out.

use std::sync::Arc;

use super::pair::{Pair, PairState};
use super::query::Query;
use crate::error::Result;
use crate::index::answer::Hit;
use crate::index::matching::stored_terms::Match;
use crate::rank::{Explanation, Phrase, Ranked, Ranking, Request};
use crate::store::TermId;
use crate::term::{Concept, Term};

impl Pair {
    /// Completes an answer from the suggestions that the index has stored for the query. Returns
    /// false, and adds nothing, if there are none that hold, or too few.
    pub(super) fn add_stored_suggestions(&self, query: &mut Query) -> Result<bool> {
        let PairState { source, target, ranker, .. } = &*self.shared;
        let Request { ranking, limit, exact } = self.request;
        let is_usual = ranking == Ranking::Auto
            && !(exact || self.explain)
            && self.subject.is_none()
            && query.rulings.rejected.is_empty()
            && source.serves_all()
            && target.serves_all();
        let stored = query.same_term().filter(|_| is_usual).map(|id| ranker.stored_answer(id));
        let Some(stored) = stored.transpose()?.flatten() else { return Ok(false) };
        let approved = query.rulings.answer.len();
        let is_cut_short = self.add_candidates(query, stored.suggestions(), |_| Ok(None))?;
        let is_whole = is_cut_short || query.rulings.answer.len() >= limit;
        if !is_whole {
            query.rulings.answer.hits.truncate(approved);
        }
        Ok(is_whole)
    }

    pub(super) fn add_suggestions(&self, query: &mut Query, phrase: &Phrase) -> Result<()> {
        let PairState { target, ranker, .. } = &*self.shared;
        let Query { rulings, matches, .. } = query;
        let rejected = rulings.rejected.iter().map(|folded| target.spellings_of(folded));
        let rejected = rejected.collect::<Result<Vec<_>>>()?.concat();
        let is_offered = |id| target.lexicon.is_used(id, |used| self.offers(used));
        let request = Request {
            limit: self.request.limit.saturating_add(rulings.barred.len()),
            ..self.request
        };
        let (ranked, shortlist) = ranker.rank(phrase, request, &rejected, &is_offered)?;
        let wants_all = self.min_confidence.is_some() || request.ranking != Ranking::Auto;
        if matches.is_empty()
            && !wants_all
            && ranker.takes_for_nonsense(phrase, &ranked, &shortlist)?
        {
            return Ok(());
        }
        let explain = |id| self.explain.then(|| ranker.explain(phrase, &shortlist, id)).transpose();
        self.add_candidates(query, ranked.into_iter(), explain).map(drop)
    }

    /// Adds hits up to the limit. Returns whether any candidate was too unlikely to be one.
    fn add_candidates(
        &self,
        query: &mut Query,
        candidates: impl Iterator<Item = Ranked>,
        explain: impl Fn(TermId) -> Result<Option<Explanation>>,
    ) -> Result<bool> {
        // `MBps` is ranked as `Mbps` is, and may well be another term.
        let is_symbol = |found: &&Match| query.same_term().is_some() && found.confidence < 0.5;
        let same = query.matches.first().filter(is_symbol).map_or(1.0, |found| found.confidence);
        let (target, rulings) = (&self.shared.target, &mut query.rulings);
        // Beside an approved translation, another is at best a synonym.
        let approved = rulings.answer.first().map_or(0.0, |approved| approved.confidence);

        let mut has_unlikely = false;
        for mut candidate in candidates {
            if rulings.answer.len() >= self.request.limit {
                break;
            }
            candidate.confidence *= same * (1.0 - 0.8 * approved);
            if !self.is_sure_enough(candidate.confidence) {
                has_unlikely = true;
            } else if !rulings.bars(target.lexicon.text(candidate.id)?, &target.lang)
                && !target.forbids(candidate.id)?
            {
                let explanation = explain(candidate.id)?.map(Box::new);
                self.suggest(candidate, explanation, &mut rulings.answer.hits)?;
            }
        }
        Ok(has_unlikely)
    }

    /// Adds a hit for each tag that the term is stored under.
    fn suggest(
        &self,
        candidate: Ranked,
        explanation: Option<Box<Explanation>>,
        hits: &mut Vec<Hit>,
    ) -> Result<()> {
        let PairState { snapshot, target, .. } = &*self.shared;
        let text = target.lexicon.text(candidate.id)?;
        let mut uses = target.uses(candidate.id)?;
        uses.retain(|&used| self.offers(used));
        uses.sort_by_key(|used| (used.variant, !used.is_in_concept()));
        uses.dedup_by_key(|used| used.variant);
        for used in uses {
            let mut concept = None;
            if used.is_in_concept() {
                let stored = snapshot.commit.record(used.record)?.into_concept();
                concept = stored.map(|stored| Arc::new(Concept { versions: Vec::new(), ..stored }));
            }
            let lang = target.tag(used);
            let mut terms = concept.iter().flat_map(|concept| concept.terms());
            let status =
                terms.find(|own| own.text() == text && own.lang() == lang).and_then(Term::status);
            let mut hit = Hit::new(text, lang, status, concept);
            hit.explanation.clone_from(&explanation);
            hits.push(hit.suggested(candidate.score, candidate.confidence));
        }
        Ok(())
    }
}
