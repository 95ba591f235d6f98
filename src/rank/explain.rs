//! Why a term was suggested.

use serde::Serialize;

use super::evidence::{Clue, Evidence};
use super::pool::Pool;
use super::wording::Wording;
use super::{Phrase, Ranker};
use crate::error::Result;
use crate::store::TermId;
use crate::term::{Spelling, key, spelling};

/// Weaker ties between two words are mostly chance.
const NOTABLE: f32 = 0.3;
const MOST_TEACHERS: usize = 3;

/// Why a term was suggested. It is for people: the clues may differ from release to release.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Explanation {
    /// Each piece of evidence, the weightiest first.
    pub evidence: Vec<Reason>,
    /// The words of the query that have a counterpart in the term.
    pub words: Vec<WordMatch>,
    /// Another source term that the suggestion probably translates.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub claimed_by: Option<String>,
}

/// One piece of evidence.
#[derive(Clone, Debug, PartialEq, Serialize)]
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
    /// `text` is the query's. A term outside the pool had no evidence for it.
    pub fn explain(
        &self,
        text: &str,
        query: &Phrase,
        pool: &Pool,
        id: TermId,
    ) -> Result<Explanation> {
        let Ok(at) = pool.ids.binary_search(&id) else { return Ok(Explanation::default()) };
        let mut claimed_by = None;
        if let Some(lessons) = &self.lessons {
            let is_rival = |bidder| Ok(!query.is_kin(bidder) && self.source.is_live(bidder)?);
            let (bids, rival) = lessons.target.claims.get(id)?.unwrap_or_default().of(is_rival)?;
            claimed_by = rival.filter(|_| bids > 1.0).map(|id| self.source.text(id)).transpose()?;
        }
        Ok(Explanation {
            evidence: self.reasons(query, &pool.evidence, at),
            words: self.word_matches(text, query, id)?,
            claimed_by: claimed_by.map(str::to_owned),
        })
    }

    fn reasons(&self, query: &Phrase, pool: &[Evidence], at: usize) -> Vec<Reason> {
        let judge = self.judge(query);
        let log_odds = |evidence: &Evidence| match self.lessons {
            Some(_) => judge.learned.log_odds(evidence) - evidence[Clue::Claimed],
            None => judge.plain.log_odds(evidence),
        };
        let reason = |(clue, &name): (usize, &&'static str)| {
            let mut usual = pool[at].clone();
            usual.0[clue] = pool.iter().map(|other| other.0[clue]).sum::<f32>() / pool.len() as f32;
            Reason { name, value: pool[at].0[clue], effect: log_odds(&pool[at]) - log_odds(&usual) }
        };
        let used = if self.lessons.is_some() { Clue::RivalSimilarity } else { Clue::Adapted };
        let mut reasons: Vec<Reason> =
            Clue::NAMES[..used as usize].iter().enumerate().map(reason).collect();
        reasons.sort_by(|a, b| b.effect.abs().total_cmp(&a.effect.abs()));
        reasons
    }

    fn word_matches(&self, text: &str, query: &Phrase, id: TermId) -> Result<Vec<WordMatch>> {
        let (from, to, term) = (self.source.lang(), self.target.lang(), self.target.text(id)?);
        let folded = [key::folded(text, from), key::folded(term, to)];
        let [sources, targets] =
            folded.each_ref().map(|text| spelling::words(text).collect::<Vec<_>>());
        let matched = |source: &str, target: &str, strength, taught_by| WordMatch {
            source: source.to_owned(),
            target: target.to_owned(),
            strength,
            taught_by,
        };
        let Some(lessons) = &self.lessons else {
            let spelt_alike = |source: &&str| {
                let own = Spelling::new(source, from);
                let all = targets
                    .iter()
                    .map(|target| (own.similarity(&Spelling::new(target, to)), target));
                let (strength, target) = all.max_by(|a, b| a.0.total_cmp(&b.0))?;
                (strength >= NOTABLE).then(|| matched(source, target, strength, Vec::new()))
            };
            return Ok(sources.iter().take(query.spelling.words).filter_map(spelt_alike).collect());
        };

        let (wording, other) =
            (Wording::new(&query.spelling, query.id, lessons)?, Spelling::new(term, to));
        let partner = lessons.target.partner(Some(id))?;
        let comparison = wording.compare(id, &other, partner.is_some() && partner != query.id)?;
        let mut matches = Vec::new();
        for (at, (word, link)) in comparison.words[0].iter().zip(comparison.links).enumerate() {
            let Some(link) = link.filter(|_| word.explained() >= NOTABLE) else { continue };
            let mut taught_by = Vec::new();
            for teacher in
                wording.teachers(at, &other, link)?.into_iter().filter(|&teacher| teacher != id)
            {
                if let Some(source) = lessons.target.partner(Some(teacher))?
                    && word.taught >= NOTABLE
                    && taught_by.len() < MOST_TEACHERS
                    && self.source.is_live(source)?
                    && self.target.is_live(teacher)?
                {
                    taught_by.push(
                        [self.source.text(source)?, self.target.text(teacher)?].map(str::to_owned),
                    );
                }
            }
            matches.push(matched(sources[at], targets[link], word.explained().min(1.0), taught_by));
        }
        Ok(matches)
    }
}
