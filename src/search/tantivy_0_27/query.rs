//! An expansion as one tantivy query, so that a search for the best few can skip documents.

use tantivy::query::{EnableScoring, Explanation, Query, Scorer, Weight};
use tantivy::{DocId, DocSet, Score, SegmentReader, TERMINATED, TantivyError, Term};

use super::max_score::MaxScore;
use super::pool::{Conditions, Occurrences, Pool, PoolRole, PoolWeight};
use crate::search::scoring::{NOTABLE, strength};

/// Scores a document by the sum of its pools.
#[derive(Clone, Debug)]
pub(super) struct ExpandedQuery {
    pub pools: Vec<Pool>,
    pub conditions: Conditions,
}

impl Query for ExpandedQuery {
    fn weight(&self, scoring: EnableScoring<'_>) -> tantivy::Result<Box<dyn Weight>> {
        let statistics = match scoring {
            EnableScoring::Enabled { statistics_provider, .. } => Some(statistics_provider),
            EnableScoring::Disabled { .. } => None,
        };
        let pools = self.pools.iter().map(|pool| pool.weight(statistics));
        let pools = pools.collect::<tantivy::Result<_>>()?;
        Ok(Box::new(ExpandedWeight { pools, conditions: self.conditions.clone() }))
    }

    /// Snippets mark these terms, so the alternatives of next to no weight are left out.
    fn query_terms<'a>(&'a self, visitor: &mut dyn FnMut(&'a Term, bool)) {
        for role in [PoolRole::Wanted, PoolRole::Untranslated] {
            let pools = self.pools.iter().filter(|pool| pool.role == role);
            let patterns = pools.flat_map(|pool| {
                pool.patterns
                    .iter()
                    .map(move |(pattern, weight)| (pool, pattern, strength(pool.boost, *weight)))
            });
            let words = patterns.clone().filter(|(_, pattern, _)| pattern.terms.len() == 1);
            let strongest = |field| {
                let own = words.clone().filter(|(pool, ..)| pool.field == field);
                own.map(|(.., strength)| strength).fold(0.0, f32::max)
            };
            for (pool, pattern, strength) in patterns {
                if strength >= NOTABLE * strongest(pool.field) {
                    let by_position = pool.has_positions && pattern.terms.len() > 1;
                    pattern.terms.iter().for_each(|(_, term)| visitor(term, by_position));
                }
            }
        }
    }
}

struct ExpandedWeight {
    pools: Vec<PoolWeight>,
    conditions: Conditions,
}

impl ExpandedWeight {
    fn open(&self, reader: &SegmentReader, boost: Score) -> tantivy::Result<MaxScore> {
        let pools = self.pools.iter().map(|pool| pool.open(reader, boost));
        let pools = pools.collect::<tantivy::Result<_>>()?;
        Ok(MaxScore::new(pools, self.conditions.clone(), reader.max_doc()))
    }
}

impl Weight for ExpandedWeight {
    fn scorer(&self, reader: &SegmentReader, boost: Score) -> tantivy::Result<Box<dyn Scorer>> {
        let mut scorer = ExpandedScorer { windows: self.open(reader, boost)?, at: 0 };
        scorer.seek(0);
        Ok(Box::new(scorer))
    }

    fn for_each_pruning(
        &self,
        mut threshold: Score,
        reader: &SegmentReader,
        callback: &mut dyn FnMut(DocId, Score) -> Score,
    ) -> tantivy::Result<()> {
        let mut windows = self.open(reader, 1.0)?;
        while windows.advance(threshold) {
            for &(doc, score) in &windows.found {
                if score > threshold {
                    threshold = callback(doc, score);
                }
            }
        }
        Ok(())
    }

    fn explain(&self, reader: &SegmentReader, doc: DocId) -> tantivy::Result<Explanation> {
        let mut scorer = self.scorer(reader, 1.0)?;
        if scorer.seek(doc) != doc {
            return Err(TantivyError::InvalidArgument(format!("Document #({doc}) does not match")));
        }
        let mut parts = Vec::new();
        for pool in &self.pools {
            parts.extend(explain_pool(pool, reader, doc)?.map(|part| (pool.pool.role, part)));
        }
        parts.retain(|&(role, _)| role != PoolRole::Unwanted);
        let is_untranslated = parts.iter().any(|&(role, _)| role == PoolRole::Untranslated);
        parts.retain(|&(role, _)| !is_untranslated || role == PoolRole::Untranslated);
        let mut sum = Explanation::new("sum of the spans' scores in each field", scorer.score());
        parts.into_iter().for_each(|(_, part)| sum.add_detail(part));
        Ok(sum)
    }
}

/// `None` if the document has no member of the pool.
fn explain_pool(
    weight: &PoolWeight,
    reader: &SegmentReader,
    doc: DocId,
) -> tantivy::Result<Option<Explanation>> {
    let (mut pool, mut all, mut details) =
        (weight.open(reader, 1.0)?, Occurrences::default(), Vec::new());
    for member in &mut pool.members {
        let count = member.matches.count(doc);
        if count > 0 {
            all.add(member.share, member.ceiling, count);
            let terms = weight.pool.patterns[member.at].0.terms.iter();
            let words: Vec<_> =
                terms.filter_map(|(_, term)| Some(term.value().as_str()?.to_owned())).collect();
            let description = format!("weighted frequency of {:?}", words.join(" "));
            details.push(Explanation::new_with_string(description, member.share * count as f32));
        }
    }
    let mut explanation =
        Explanation::new("alternatives pooled as one term, by BM25", pool.score(doc, all));
    explanation.add_const("idf of the pooled document frequency", weight.idf);
    explanation.add_const("weight of the best alternative", weight.heaviest);
    explanation.add_const("boosts of the span and the field", weight.pool.boost);
    explanation.add_const("length of the field", pool.lengths.fieldnorm(doc) as f32);
    let is_present = !details.is_empty();
    details.into_iter().for_each(|detail| explanation.add_detail(detail));
    Ok(is_present.then_some(explanation))
}

/// Every match in order, for a query that is part of another or a collector that wants them all.
struct ExpandedScorer {
    windows: MaxScore,
    /// The position in the current window.
    at: usize,
}

impl DocSet for ExpandedScorer {
    fn advance(&mut self) -> DocId {
        self.seek((self.doc() + 1).min(TERMINATED))
    }

    fn seek(&mut self, target: DocId) -> DocId {
        loop {
            let rest = &self.windows.found[self.at..];
            if let Some(skipped) = rest.iter().position(|&(doc, _)| doc >= target) {
                self.at += skipped;
                return self.doc();
            }
            self.at = 0;
            self.windows.skip_to(target);
            if !self.windows.advance(Score::MIN) {
                return TERMINATED;
            }
        }
    }

    fn doc(&self) -> DocId {
        self.windows.found.get(self.at).map_or(TERMINATED, |&(doc, _)| doc)
    }

    fn size_hint(&self) -> u32 {
        self.windows.size_hint()
    }
}

impl Scorer for ExpandedScorer {
    fn score(&mut self) -> Score {
        self.windows.found.get(self.at).map_or(0.0, |&(_, score)| score)
    }
}
