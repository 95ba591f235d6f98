//! Precision at k and mean average precision, and how honest the first hits' confidence is.

use std::collections::BTreeMap;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use serde_json::json;

use super::reference::Reference;
use crate::error::Result;
use crate::index::{Answer, Hit, Origin, Pair};
use crate::term::key;

/// The confidence from which a hit counts as sure.
const SURE: f32 = 0.9;

/// A kind of query. Every query is in [`Group::All`], and in exactly one of the other groups.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Group {
    /// Every query.
    All,
    /// One word, with an answer of one word.
    SingleWord,
    /// Several words, with an answer of as many.
    SameLength,
    /// No answer has as many words as the query.
    DifferentLength,
}

impl Group {
    /// Every kind.
    pub const ALL: &[Group] =
        &[Group::All, Group::SingleWord, Group::SameLength, Group::DifferentLength];

    /// The name in lower case, such as `single-word`.
    pub fn as_str(self) -> &'static str {
        match self {
            Group::All => "all",
            Group::SingleWord => "single-word",
            Group::SameLength => "same-length",
            Group::DifferentLength => "different-length",
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct QueryOutcome {
    group: Group,
    /// The rank of the first right answer, from 1.
    rank: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
struct FirstHit {
    /// The hit's score. An approved hit's is infinite, since the rankings' own scores have no
    /// common scale.
    score: f32,
    confidence: f32,
    is_right: bool,
}

impl FirstHit {
    fn of(hits: &Answer, is_right: bool) -> Option<FirstHit> {
        hits.first().map(|hit| FirstHit {
            score: if hit.origin() == Origin::Approved { f32::INFINITY } else { hit.score() },
            confidence: hit.confidence(),
            is_right,
        })
    }
}

/// Sums over the first hits in a tenth of the range of confidence.
#[derive(Clone, Copy, Default)]
struct Tenth {
    hits: f64,
    confidence: f64,
    right: f64,
}

/// How far the confidence of first hits can be trusted. A figure is 0 if there is no hit or query
/// to measure.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Trust {
    /// The number of queries that have no answer.
    pub absent: usize,
    /// The expected calibration error. First hits are put into ten bins by their confidence. This
    /// is the gap between a bin's mean confidence and its share of right hits, averaged over the
    /// bins by their sizes.
    pub calibration_error: f64,
    /// Among first hits with a confidence of 0.9 or more, the share that is right.
    pub precision_when_sure: f64,
    /// Among queries that have an answer, the share whose first hit is right and at 0.9 or more.
    pub recall_when_sure: f64,
}

/// How a [`Pair`](crate::Pair) did on a [`Reference`].
#[derive(Clone, Debug)]
pub struct Evaluation {
    has_stored_answer: bool,
    outcomes: Vec<QueryOutcome>,
    /// The first hit of each query that has one, whether or not the query has an answer.
    first_hits: Vec<FirstHit>,
    /// The number of queries that have no answer.
    absent: usize,
}

impl Evaluation {
    /// Whether the index has any of the right answers. If not, the languages or the columns are
    /// likely the wrong way round.
    pub fn has_stored_answer(&self) -> bool {
        self.has_stored_answer
    }

    /// Scores the terms that were found for each query, which have an order and no scores.
    pub(super) fn of_lists(reference: &Reference, found: &[Vec<&str>]) -> Evaluation {
        let words = |text: &str| text.split_whitespace().count();
        let mut outcomes = Vec::new();
        for ((query, right), terms) in reference.queries.iter().zip(&reference.answers).zip(found) {
            let group = match right.iter().any(|answer| words(answer) == words(query)) {
                true if words(query) == 1 => Group::SingleWord,
                true => Group::SameLength,
                false => Group::DifferentLength,
            };
            let at = terms.iter().position(|term| right.contains(&key::canonical(term)));
            outcomes.push(QueryOutcome { group, rank: at.map(|at| at + 1) });
        }
        Evaluation { has_stored_answer: true, outcomes, first_hits: Vec::new(), absent: 0 }
    }

    /// The figures for one kind of query.
    pub fn metrics(&self, group: Group) -> Metrics {
        let outcomes =
            self.outcomes.iter().filter(|outcome| group == Group::All || outcome.group == group);
        Metrics { ranks: outcomes.map(|outcome| outcome.rank).collect() }
    }

    /// The precision-recall curve of the first hits, as `(recall, precision)` points from the best
    /// score down.
    pub fn precision_by_recall(&self) -> Vec<(f64, f64)> {
        let mut hits = self.first_hits.clone();
        hits.sort_by(|a, b| b.score.total_cmp(&a.score));
        let (mut taken, mut right) = (0.0, 0.0);
        let point = |tied: &[FirstHit]| {
            taken += tied.len() as f64;
            right += tied.iter().filter(|hit| hit.is_right).count() as f64;
            (right / self.outcomes.len().max(1) as f64, right / taken)
        };
        hits.chunk_by(|a, b| a.score == b.score).map(point).collect()
    }

    /// The calibration curve of the first hits, as `(mean confidence, share right)` points. There
    /// is a point for each tenth of the range of confidence that has a hit.
    pub fn calibration(&self) -> Vec<(f64, f64)> {
        let used = self.tenths().into_iter().filter(|tenth| tenth.hits > 0.0);
        used.map(|tenth| (tenth.confidence / tenth.hits, tenth.right / tenth.hits)).collect()
    }

    /// The figures for confidence. They describe real use only if the reference also has queries
    /// with no answer, which `Reference::read_absent` adds.
    pub fn trust(&self) -> Trust {
        let gaps = self.tenths().map(|tenth| (tenth.confidence - tenth.right).abs());
        let sure = || self.first_hits.iter().filter(|hit| hit.confidence >= SURE);
        let right = sure().filter(|hit| hit.is_right).count() as f64;
        Trust {
            absent: self.absent,
            calibration_error: gaps.iter().sum::<f64>() / self.first_hits.len().max(1) as f64,
            precision_when_sure: right / sure().count().max(1) as f64,
            recall_when_sure: right / self.outcomes.len().max(1) as f64,
        }
    }

    fn tenths(&self) -> [Tenth; 10] {
        let mut tenths = [Tenth::default(); 10];
        for hit in &self.first_hits {
            let tenth = &mut tenths[((hit.confidence * 10.0) as usize).min(9)];
            tenth.hits += 1.0;
            tenth.confidence += f64::from(hit.confidence);
            tenth.right += f64::from(hit.is_right);
        }
        tenths
    }
}

/// Writes what `termbridge eval --format json` prints: the figures of each group that has a query,
/// and `trust` if any query has no answer.
impl Serialize for Evaluation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let groups = Group::ALL.iter().map(|&group| (group.as_str(), self.metrics(group)));
        let groups = BTreeMap::from_iter(groups.filter(|(_, metrics)| metrics.queries() > 0));
        let mut map =
            serializer.serialize_map(Some(groups.len() + usize::from(self.absent > 0)))?;
        groups.iter().try_for_each(|(name, metrics)| map.serialize_entry(name, metrics))?;
        if self.absent > 0 {
            map.serialize_entry("trust", &self.trust())?;
        }
        map.end()
    }
}

/// Figures over a set of queries. A query with no right hit counts as wrong, and an empty set scores 0.
#[derive(Clone, Debug)]
pub struct Metrics {
    ranks: Vec<Option<usize>>,
}

impl Metrics {
    /// The number of queries.
    pub fn queries(&self) -> usize {
        self.ranks.len()
    }

    /// The share of queries with a right answer among the first `k` hits.
    pub fn precision_at(&self, k: usize) -> f64 {
        self.mean(|rank| f64::from(rank <= k))
    }

    /// The mean of one over the rank of the first right answer.
    pub fn mean_average_precision(&self) -> f64 {
        self.mean(|rank| 1.0 / rank as f64)
    }

    fn mean(&self, credit: impl Fn(usize) -> f64) -> f64 {
        self.ranks.iter().flatten().fold(0.0, |sum, &rank| sum + credit(rank))
            / self.ranks.len().max(1) as f64
    }
}

impl Reference {
    /// Looks up every query, with the pair's own ranking and limit, and scores the hits.
    /// [`Reference`] has an example.
    pub fn evaluate(&self, pair: &Pair) -> Result<Evaluation> {
        // An answer that is stored only in another letter case means that spelling.
        let (mut respelt, target) = (self.clone(), &pair.shared.target);
        let mut has_stored_answer = self.answers.is_empty();
        for answers in &mut respelt.answers {
            for answer in answers.clone() {
                let text = |id| target.lexicon.text(id).map(key::canonical);
                let stored = target.spellings_of(&answer)?.into_iter().map(text);
                let stored = stored.collect::<Result<Vec<_>>>()?;
                has_stored_answer |= !stored.is_empty();
                if !stored.contains(&answer) {
                    answers.extend(stored);
                }
            }
        }
        let (found, wrong) = (pair.lookup_batch(&self.queries)?, pair.lookup_batch(&self.absent)?);
        let lists = Vec::from_iter(found.iter().map(|hits| hits.iter().map(Hit::term).collect()));
        let outcomes = Evaluation::of_lists(&respelt, &lists).outcomes;
        let answered = found.iter().zip(outcomes.iter().map(|outcome| outcome.rank == Some(1)));
        let judged = answered.chain(wrong.iter().map(|hits| (hits, false)));
        let first_hits =
            judged.filter_map(|(hits, is_right)| FirstHit::of(hits, is_right)).collect();
        Ok(Evaluation { has_stored_answer, outcomes, first_hits, absent: wrong.len() })
    }
}

impl Serialize for Metrics {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let ([p1, p5, p10], map) =
            ([1, 5, 10].map(|k| self.precision_at(k)), self.mean_average_precision());
        json!({"queries": self.queries(), "p@1": p1, "p@5": p5, "p@10": p10, "map": map})
            .serialize(serializer)
    }
}
