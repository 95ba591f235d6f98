//! Turns the ranking's candidates into hits, without those that people have ruled out.

use std::sync::Arc;

use super::pair::{Pair, PairState};
use super::query::Query;
use crate::error::Result;
use crate::index::answer::Hit;
use crate::index::matching::stored_terms::Match;
use crate::rank::{Explanation, Phrase, Ranked, Ranking, Request};
use crate::term::{Concept, Term};

impl Pair {
    pub(crate) fn add_suggestions(&self, query: &mut Query, phrase: &Phrase) -> Result<()> {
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
        // Beside an approved translation, another is at best a synonym.
        let approved = rulings.answer.first().map_or(0.0, |approved| approved.confidence);
        // `MBps` is ranked with the vector of `Mbps`, and may well be another term.
        let is_symbol = |found: &&Match| phrase.id == Some(found.id) && found.confidence < 0.5;
        let same = matches.first().filter(is_symbol).map_or(1.0, |found| found.confidence);

        for mut candidate in ranked {
            if rulings.answer.len() >= self.request.limit {
                break;
            }
            candidate.confidence *= same * (1.0 - 0.8 * approved);
            if self.is_sure_enough(candidate.confidence)
                && !rulings.bars(target.lexicon.text(candidate.id)?, &target.lang)
                && !target.forbids(candidate.id)?
            {
                let explain = || ranker.explain(phrase, &shortlist, candidate.id);
                let explanation = self.explain.then(explain).transpose()?;
                self.suggest(candidate, explanation.map(Box::new), &mut rulings.answer.hits)?;
            }
        }
        Ok(())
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
