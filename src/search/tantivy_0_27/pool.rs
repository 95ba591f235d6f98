//! A span's alternatives in one field, which score as one term of BM25 (Pirkola 1998; Darwish and
//! Oard 2003).
//!
//! Their weighted frequencies are added up, in a document and over the collection. So they share
//! one IDF, and a wrong translation gains nothing from being rare.

use tantivy::fieldnorm::FieldNormReader;
use tantivy::query::Bm25StatisticsProvider;
use tantivy::schema::Field;
use tantivy::{DocId, Score, SegmentReader};

use super::pattern::{Matches, Pattern};
use crate::search::scoring::{Saturation, Scoring};

/// tantivy's own constants.
const UNTRANSLATED: Saturation = Saturation { k1: 1.2, b: 0.75 };

/// What a pool does in its query.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum PoolRole {
    Wanted,
    /// Adds nothing to a score, and only serves a [`Bar`].
    Unwanted,
    /// A word of a query in the documents' language. A document that has such words is scored by
    /// them alone.
    Untranslated,
}

/// What a document must and must not have. The numbers are the positions of pools.
#[derive(Clone, Debug, Default)]
pub(super) struct Conditions {
    /// For each requirement, the pools that would meet it.
    pub required: Vec<Vec<usize>>,
    pub bars: Vec<Bar>,
}

/// Leaves out, or ranks lower, the documents that meet all of some requirements.
#[derive(Clone, Debug)]
pub(super) struct Bar {
    pub all: Vec<Vec<usize>>,
    /// A document that has one of these is spared.
    pub unless: Vec<usize>,
    /// What the score is multiplied by. Zero leaves the document out.
    pub factor: f32,
}

impl Conditions {
    /// A document's score, given the pools that it has and the sum of the scores of each role. `None`
    /// if the document is left out.
    #[inline]
    pub fn score(
        &self,
        has: impl Fn(usize) -> bool,
        sum: impl Fn(PoolRole) -> Score,
    ) -> Option<Score> {
        let (factor, untranslated) = (self.factor(has), sum(PoolRole::Untranslated));
        let sum = if untranslated > 0.0 { untranslated } else { sum(PoolRole::Wanted) };
        (factor > 0.0).then_some(factor * sum)
    }

    fn factor(&self, has: impl Fn(usize) -> bool) -> f32 {
        let has_any = |pools: &Vec<usize>| pools.iter().any(|&pool| has(pool));
        let barring =
            self.bars.iter().filter(|bar| bar.all.iter().all(has_any) && !has_any(&bar.unless));
        if self.required.iter().all(has_any) {
            barring.map(|bar| bar.factor).product()
        } else {
            0.0
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Pool {
    pub field: Field,
    pub has_positions: bool,
    pub boost: f32,
    pub role: PoolRole,
    /// The weight of the heaviest alternative that is approved or was harvested. The host should
    /// have that alternative, though perhaps in another field.
    pub expected: f32,
    pub scoring: Scoring,
    pub query_words: usize,
    /// Each pattern with its weight, heaviest first.
    pub patterns: Vec<(Pattern, f32)>,
}

/// A pool, with its statistics over the whole collection.
pub(super) struct PoolWeight {
    pub pool: Pool,
    /// The weight of the heaviest pattern that any document may have.
    pub heaviest: f32,
    pub idf: f32,
    mean_length: f32,
}

impl Pool {
    pub fn weight(
        &self,
        statistics: Option<&dyn Bm25StatisticsProvider>,
    ) -> tantivy::Result<PoolWeight> {
        let mut pool = self.clone();
        let Some(statistics) = statistics else {
            return Ok(PoolWeight { pool, heaviest: 1.0, idf: 1.0, mean_length: 1.0 });
        };
        let total = statistics.total_num_docs()?.max(1) as f32;
        let idf = |documents: f32| (1.0 + (total - documents + 0.5) / (documents + 0.5)).ln();
        let (mut present, mut summed_idf) = (Vec::new(), 0.0);
        for (pattern, weight) in std::mem::take(&mut pool.patterns) {
            // A phrase is at most as common as its rarest word.
            let mut rarest = u64::MAX;
            for (_, term) in &pattern.terms {
                let documents = statistics.doc_freq(term)?;
                summed_idf += idf(total.min(documents as f32));
                rarest = rarest.min(documents);
            }
            if rarest > 0 {
                present.push((weight, rarest as f32));
                pool.patterns.push((pattern, weight));
            }
        }
        let heaviest = present.first().map_or(1.0, |&(weight, _)| weight).max(self.expected);
        let pooled = present.iter().map(|(weight, documents)| {
            (weight / heaviest).powf(self.scoring.document_power) * documents
        });
        let idf = match self.role {
            PoolRole::Untranslated => summed_idf,
            _ => idf(pooled.sum::<f32>().clamp(1.0, total)),
        };
        let mean_length = statistics.total_num_tokens(self.field)?.max(1) as f32 / total;
        Ok(PoolWeight { pool, heaviest, idf, mean_length })
    }
}

impl PoolWeight {
    /// Each pattern, with its share of the pooled frequency and its ceiling.
    pub fn members(&self) -> impl Iterator<Item = (&Pattern, [f32; 2])> {
        let Scoring { frequency_power, ceiling_power, .. } = self.pool.scoring;
        self.pool.patterns.iter().map(move |(pattern, weight)| {
            let share = (weight / self.heaviest).max(1e-6);
            (pattern, [frequency_power, ceiling_power].map(|power| share.powf(power)))
        })
    }

    pub fn curve(&self, boost: Score) -> Curve {
        let Pool { patterns, role, scoring, query_words, .. } = &self.pool;
        let is_phrase = patterns.first().is_some_and(|(first, _)| first.terms.len() > 1);
        let (Saturation { k1, b }, scale) = match role {
            PoolRole::Untranslated => (UNTRANSLATED, UNTRANSLATED.k1 + 1.0),
            _ => (
                scoring.saturation(is_phrase, *query_words as f32),
                self.heaviest.powf(scoring.sureness_power),
            ),
        };
        Curve {
            factor: boost * self.pool.boost * self.idf * scale,
            base: k1 * (1.0 - b),
            slope: k1 * b / self.mean_length,
        }
    }

    pub fn open(&self, reader: &SegmentReader, boost: Score) -> tantivy::Result<PoolScorer> {
        let Pool { field, has_positions, role, .. } = self.pool;
        let (index, mut members) = (reader.inverted_index(field)?, Vec::new());
        for (at, (pattern, [share, ceiling])) in self.members().enumerate() {
            let member = |matches| Member { matches, share, ceiling, at };
            members.extend(pattern.matches(&index, has_positions)?.map(member));
        }
        let lengths = reader.fieldnorms_readers().get_field(field)?;
        let lengths = lengths.unwrap_or_else(|| FieldNormReader::constant(reader.max_doc(), 1));
        Ok(PoolScorer { members, role, curve: self.curve(boost), lengths })
    }
}

/// How a pool's score rises with its occurrences, and falls with the length of the field.
#[derive(Clone, Copy)]
pub(super) struct Curve {
    /// The bound that the pool's scores approach and never reach.
    pub factor: f32,
    base: f32,
    slope: f32,
}

impl Curve {
    /// However often a light alternative is repeated, it stays below its ceiling.
    #[inline]
    pub fn score(
        self,
        Occurrences { frequency, ceiling }: Occurrences,
        length: impl FnOnce() -> u32,
    ) -> Score {
        if ceiling == 0.0 {
            return 0.0;
        }
        let norm = self.base + self.slope * length() as f32;
        self.factor * ceiling * frequency / (frequency + ceiling * norm)
    }
}

pub(super) struct Member {
    pub matches: Matches,
    pub share: f32,
    /// The share of the pool's greatest score that this member and the lighter ones can reach.
    pub ceiling: f32,
    /// The position of the member's pattern in its pool.
    pub at: usize,
}

/// What a document has of a pool's members. They must be added heaviest first.
#[derive(Clone, Copy, Default)]
pub(super) struct Occurrences {
    frequency: f32,
    /// The ceiling of the heaviest member that the document has, or zero if it has none.
    pub ceiling: f32,
}

impl Occurrences {
    #[inline]
    pub fn add(&mut self, share: f32, ceiling: f32, count: u32) {
        self.frequency += share * count as f32;
        self.ceiling = if self.ceiling > ceiling { self.ceiling } else { ceiling };
    }
}

/// A pool in one segment.
pub(super) struct PoolScorer {
    /// Heaviest first.
    pub members: Vec<Member>,
    pub role: PoolRole,
    pub curve: Curve,
    pub lengths: FieldNormReader,
}

impl PoolScorer {
    #[inline]
    pub fn score(&self, doc: DocId, occurrences: Occurrences) -> Score {
        self.curve.score(occurrences, || self.lengths.fieldnorm(doc))
    }
}
