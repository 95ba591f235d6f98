//! How often a few documents have each of a span's candidates, which is what the fit learns from.

use tantivy::collector::TopDocs;
use tantivy::query::Bm25StatisticsProvider;
use tantivy::schema::Field;
use tantivy::{DocId, Searcher};

use super::fields::{Searched, query};
use super::host_error;
use super::pattern::Pattern;
use crate::error::Result;
use crate::search::expansion::Expansion;

/// A host of one segment, with its fields and their boosts.
pub(crate) struct CountedHost {
    pub searcher: Searcher,
    pub fields: Vec<(Field, f32)>,
}

/// The candidates of a span that the analyser makes one pattern of, in one field.
pub(crate) struct PatternCounts {
    /// The positions of those candidates.
    pub candidates: Vec<usize>,
    pub is_phrase: bool,
    /// The documents of the whole host that may have the pattern.
    pub documents: f32,
    /// Each chosen document that has the pattern, by its position among those, and how often it does.
    pub occurrences: Vec<(u16, f32)>,
}

impl CountedHost {
    fn searched(&self) -> Result<Vec<Searched>> {
        self.fields
            .iter()
            .map(|&(field, boost)| Searched::new(self.searcher.index(), field, boost))
            .collect()
    }

    /// The best matches of an expansion, best first.
    pub fn best(&self, expansion: &Expansion, limit: usize) -> Result<Vec<DocId>> {
        let top = TopDocs::with_limit(limit).order_by_score();
        let best =
            self.searcher.search(&query(expansion, self.searched()?), &top).map_err(host_error)?;
        Ok(best.into_iter().map(|(_, address)| address.doc_id).collect())
    }

    /// For each field, its length in each of these documents, over its mean length.
    pub fn lengths(&self, documents: &[DocId]) -> Result<Vec<Vec<f32>>> {
        let of_field = |&(field, _): &(Field, f32)| {
            let lengths = self.searcher.segment_reader(0).get_fieldnorms_reader(field)?;
            let mean = self.searcher.total_num_tokens(field)?.max(1) as f32
                / self.searcher.num_docs() as f32;
            Ok(documents.iter().map(|&doc| lengths.fieldnorm(doc) as f32 / mean).collect())
        };
        self.fields.iter().map(of_field).collect::<tantivy::Result<_>>().map_err(host_error)
    }

    /// For each field, the patterns of these texts that it has. `documents` must be sorted.
    pub fn count(
        &self,
        texts: &[&str],
        are_loose: bool,
        documents: &[DocId],
    ) -> Result<Vec<Vec<PatternCounts>>> {
        let mut all = Vec::new();
        for (mut searched, &(field, _)) in self.searched()?.into_iter().zip(&self.fields) {
            let index =
                self.searcher.segment_reader(0).inverted_index(field).map_err(host_error)?;
            let (mut patterns, mut counts) = (Vec::<Pattern>::new(), Vec::<PatternCounts>::new());
            for (at, text) in texts.iter().enumerate() {
                let Some(pattern) = searched.pattern(text, are_loose) else { continue };
                if let Some(same) = patterns.iter().position(|held| *held == pattern) {
                    counts[same].candidates.push(at);
                } else if let Some(mut matches) =
                    pattern.matches(&index, true).map_err(host_error)?
                {
                    let size = matches.size_hint() as f32;
                    let occurrences = (0..)
                        .zip(documents)
                        .map(|(place, &doc)| (place, matches.count(doc) as f32));
                    let occurrences = occurrences.filter(|&(_, count)| count > 0.0).collect();
                    let is_phrase = pattern.terms.len() > 1;
                    counts.push(PatternCounts {
                        candidates: vec![at],
                        is_phrase,
                        documents: size,
                        occurrences,
                    });
                    patterns.push(pattern);
                }
            }
            all.push(counts);
        }
        Ok(all)
    }
}
