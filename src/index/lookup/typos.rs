//! Answers a query that may be a typo for a stored term, or another word.
//!
//! Each reading has its odds. A term's come of the two spellings and of what the model makes of
//! them. The query's own are those of its suggestions, and of having no translation. A hit's
//! confidence is summed over the readings, and only a term that is sure lends its approval.

use super::pair::Pair;
use crate::error::Result;
use crate::index::answer::{Answer, Hit, Origin};
use crate::index::matching::stored_terms::Match;
use crate::index::matching::typos::{Misspelling, ModelView};
use crate::rank::Ranking;
use crate::term::key::Keys;

/// From this probability, a typo gets the approved translations of the term that was meant.
const SURE: f32 = 0.9;
/// Each reading costs a lookup, so only the likeliest are followed.
const MOST_READINGS: usize = 4;

/// A stored term that is one letter from the query.
pub(super) struct Typo {
    found: Match,
    misspelling: Misspelling,
    view: Option<ModelView>,
}

impl Typo {
    fn odds(&self) -> f32 {
        let probability = self.misspelling.probability(self.view).min(0.999);
        probability / (1.0 - probability)
    }
}

impl Pair {
    pub(super) fn typos(&self, query: &Keys, matches: Vec<Match>) -> Result<Vec<Typo>> {
        let typo = |found: Match| {
            let misspelling = self.shared.source.misspelling(query, found.id)?;
            Ok(Typo { found, misspelling, view: None })
        };
        let mut typos = matches.into_iter().map(typo).collect::<Result<Vec<_>>>()?;
        typos.sort_by(|a, b| b.odds().total_cmp(&a.odds()));
        typos.truncate(MOST_READINGS);
        Ok(typos)
    }

    /// Shows the model the words that differ, in one batch. It must have a tokenizer.
    pub(super) fn view_typos<'a>(&self, typos: impl Iterator<Item = &'a mut Typo>) -> Result<()> {
        let (mut words, mut views) = (Vec::new(), Vec::new());
        for Typo { misspelling, view, .. } in typos {
            if let Misspelling::Open(pair) = misspelling {
                words.extend(pair.iter().map(String::as_str));
                views.push(view);
            }
        }
        if !words.is_empty()
            && let Some(counts) = self.token_counts(&words)?
        {
            let vectors = self.shared.snapshot.model.encode(self.source(), &words)?;
            let pairs = counts.as_chunks().0.iter().zip(vectors.as_chunks().0);
            for (view, (&tokens, [typed, meant])) in views.into_iter().zip(pairs) {
                let cosine =
                    typed.as_ref().zip(meant.as_ref()).map(|(a, b)| a.view().dot(b.view()));
                *view = cosine.map(|cosine| ModelView { tokens, cosine });
            }
        }
        Ok(())
    }

    /// The pair for the readings, whose odds must not depend on how many hits are asked for.
    pub(super) fn wide(&self) -> Pair {
        self.clone().min_confidence(0.0).limit(self.request.limit.max(Pair::DEFAULT_LIMIT))
    }

    /// `answer` has the suggestions for the query as it was typed, from a [`wide`](Self::wide) pair.
    pub(super) fn with_typos(
        &self,
        keys: &Keys,
        typos: &[Typo],
        mut answer: Answer,
        has_vector: bool,
    ) -> Result<Answer> {
        let wide = self.wide();
        let meant = |typo: &Typo| {
            Ok(wide.lookup_stored(self.shared.source.lexicon.text(typo.found.id)?)?.0)
        };
        let meant = typos.iter().map(meant).collect::<Result<Vec<Answer>>>()?;

        // A suggestion that a reading would give as well is no sign of another word.
        let is_explained = |hit: &Hit| {
            meant.iter().flatten().any(|own| own.term == hit.term && own.confidence > 0.5)
        };
        let others = answer.iter().take(Pair::DEFAULT_LIMIT).filter(|hit| !is_explained(hit));
        let as_typed = (1.0 - others.map(Hit::confidence).sum::<f32>()).max(1e-3).recip();
        if !has_vector {
            // Such a suggestion rests on the spelling alone, which the typo's odds have weighed.
            answer.hits.retain(|hit| !is_explained(hit));
        }
        let total = as_typed + typos.iter().map(Typo::odds).sum::<f32>();

        let likely =
            typos.iter().map(|typo| Match { confidence: typo.odds() / total, ..typo.found });
        let sure = Vec::from_iter(likely.clone().filter(|found| found.confidence >= SURE));
        let rulings = self.rule(keys.clone(), sure)?.rulings;
        let mut suggestions = Vec::new();
        add_reading(&mut suggestions, answer.hits, as_typed / total);
        if self.request.ranking == Ranking::Auto {
            for (found, own) in likely.zip(meant) {
                add_reading(&mut suggestions, own.hits, found.confidence);
            }
            suggestions.iter_mut().for_each(|hit| hit.score = hit.confidence);
            suggestions.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
        }
        suggestions.retain(|hit| !rulings.bars(hit.term(), self.target()));
        answer = Answer { query: answer.query, ..rulings.answer };
        answer.hits.extend(suggestions);
        Ok(answer)
    }
}

/// Adds the hits of a reading that has this probability, as suggestions.
fn add_reading(suggestions: &mut Vec<Hit>, mut hits: Vec<Hit>, probability: f32) {
    let is_same = |a: &Hit, b: &Hit| (a.term(), a.lang()) == (b.term(), b.lang());
    // Homonyms may approve one translation twice.
    hits.dedup_by(|a, b| a.origin() == Origin::Approved && is_same(a, b));
    for hit in hits {
        let (score, share) = (hit.score, probability * hit.confidence);
        match suggestions.iter_mut().find(|own| is_same(own, &hit)) {
            Some(own) => own.confidence = (own.confidence + share).min(1.0),
            None => suggestions.push(hit.suggested(score, share)),
        }
    }
}
