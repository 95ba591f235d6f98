//! The answers for stored terms, which are ranked once, when their pair is learned.
//!
//! A later commit ranks none of them again. It marks those that it may have changed, and a lookup
//! ranks a marked term on the spot.

use std::collections::{BTreeMap, BTreeSet};

use super::order::{Ranked, Request};
use super::phrase::Phrase;
use super::ranker::Ranker;
use super::ranking::Ranking;
use crate::error::Result;
use crate::math::Edge;
use crate::progress::Tally;
use crate::store::ranking::{Adaptation, StoredAnswer, StoredAnswers};
use crate::store::{Budget, Lexicon, TermId, Use};

/// A lookup costs more among more terms. From this many, ranking them all would be most of a build.
const TOO_MANY_TERMS: u32 = 100_000;
/// A later suggestion that is less likely than this may keep a confidence that has gone out of date.
const NOTABLE: f32 = 0.01;

/// Gives the stored spellings and inflections of a stored term, as a lookup of it finds them.
pub(crate) type Variants<'a> = &'a (dyn Fn(&Lexicon, TermId) -> Result<Vec<TermId>> + Sync);

impl StoredAnswer {
    fn of(ranked: &[Ranked]) -> StoredAnswer {
        let mut answer = StoredAnswer::default();
        let places = answer.terms.iter_mut().zip(&mut answer.confidences);
        for ((term, confidence), suggestion) in places.zip(ranked) {
            (*term, *confidence) = (suggestion.id + 1, suggestion.confidence);
        }
        answer
    }

    pub fn suggestions(self) -> impl Iterator<Item = Ranked> + Clone {
        self.terms.into_iter().zip(self.confidences).map_while(|(term, confidence)| {
            Some(Ranked { id: term.checked_sub(1)?, score: confidence, confidence })
        })
    }

    /// The suggestions that a change must not leave out of date.
    fn notable(self) -> impl Iterator<Item = TermId> {
        let is_notable = |&(at, one): &(usize, Ranked)| at == 0 || one.confidence >= NOTABLE;
        self.suggestions().enumerate().take_while(is_notable).map(|(_, one)| one.id)
    }
}

impl Ranker {
    /// The number of times that [`rank_ahead`](Self::rank_ahead) advances its tally.
    pub(super) fn terms_to_rank_ahead(&self) -> u32 {
        if self.source.len().max(self.target.len()) < TOO_MANY_TERMS {
            self.source.len()
        } else {
            0
        }
    }

    /// The answer for each source term but a host's words, which are seldom looked up.
    pub(super) fn rank_ahead(
        &self,
        variants: Variants<'_>,
        budget: &Budget,
        tally: &Tally<'_>,
    ) -> Result<Option<StoredAnswers>> {
        if self.terms_to_rank_ahead() == 0 {
            return Ok(None);
        }
        let is_offered = (0..self.target.len()).map(|id| self.target.is_used(id, Use::is_offered));
        let is_offered = is_offered.collect::<Result<Vec<bool>>>()?;
        let limit = StoredAnswer::default().terms.len();
        let request = Request { ranking: Ranking::Auto, limit, exact: false };
        let rows = self.source.map_terms(budget, |id| {
            tally.advance(1)?;
            if !self.source.is_used(id, |used| used.is_listing() && !used.is_harvested())? {
                return Ok(StoredAnswer::default());
            }
            let variants = variants(&self.source, id)?;
            let query = Phrase { variants, ..Phrase::stored(&self.source, id)? };
            let (ranked, _) = self.rank(&query, request, &[], &|id| Ok(is_offered[id as usize]))?;
            Ok(StoredAnswer::of(&ranked))
        })?;
        Ok(Some(StoredAnswers {
            weights: self.rerankers.checksum(),
            rows: rows.iter().copied().collect(),
        }))
    }

    /// What [`rank`](Self::rank) begins with for a source term, if that is stored and still holds.
    pub fn stored_answer(&self, id: TermId) -> Result<Option<StoredAnswer>> {
        let Some(Adaptation { source, target, .. }) = &self.adaptation else { return Ok(None) };
        let is_current = |answers: &&StoredAnswers| answers.weights == self.rerankers.checksum();
        let Some(answers) = source.answers.as_ref().filter(is_current) else { return Ok(None) };
        let answer = answers.rows.get(id)?.unwrap_or_default();
        for term in answer.notable() {
            if target.competition.is_revised(term)? || target.states.is_revised(term)? {
                return Ok(None);
            }
        }
        Ok(Some(answer).filter(|answer| answer.suggestions().next().is_some()))
    }
}

impl Adaptation {
    /// Marks the answers of the changed source terms, of those that compete with them for a
    /// translation, and of those that a changed target term may now take or leave. `sources` and
    /// `targets` have each changed term's candidates, best first.
    pub(super) fn outdate_answers(
        &mut self,
        sources: &BTreeMap<TermId, Vec<Edge>>,
        targets: &BTreeMap<TermId, Vec<Edge>>,
    ) -> Result<()> {
        let mut outdated = BTreeSet::from_iter(sources.keys().copied());
        outdated.extend(targets.values().flatten().map(|edge| edge.to));
        for edges in sources.values() {
            let notable = edges.partition_point(|edge| edge.odds >= NOTABLE).max(1);
            for edge in edges.iter().take(notable) {
                let rivals = self.target.competition.get(edge.to)?.unwrap_or_default();
                outdated.extend(rivals.strongest());
            }
        }
        if let Some(answers) = &mut self.source.answers {
            let marks = outdated.into_iter().map(|id| (id, StoredAnswer::default()));
            answers.rows.revise(marks.collect());
        }
        Ok(())
    }
}
