//! A collector that orders the best matches by their passages.

use tantivy::collector::{Collector, SegmentCollector, TopDocs};
use tantivy::query::Weight;
use tantivy::schema::{Field, Schema};
use tantivy::{DocAddress, DocId, Score, SegmentOrdinal, SegmentReader, TantivyError};

use super::{id_of, require_stored};
use crate::error::{Error, Result};
use crate::math::Vector;
use crate::search::passages::Passages;

/// Takes the place of `TopDocs`: it collects the best lexical matches, and reranks them by their
/// [`Passages`].
///
/// ```no_run
/// # use termbridge::{Passages, tantivy_0_27::{Parser, Rerank}};
/// # fn search(searcher: tantivy::Searcher, parser: Parser, passages: Passages, id: tantivy::schema::Field)
/// # -> Result<(), Box<dyn std::error::Error>> {
/// let text = "blade pitch control";
/// let best = searcher.search(&parser.parse(text)?, &Rerank::new(&passages, text, id, 10)?)?;
/// # Ok(()) }
/// ```
#[derive(Clone, Debug)]
pub struct Rerank {
    passages: Passages,
    query: Option<Vector>,
    id: Field,
    limit: usize,
}

impl Rerank {
    /// Collects `limit` documents for a query. `id` is the stored field that was harvested as
    /// their ids. The call costs one run of the model at most.
    pub fn new(passages: &Passages, query: &str, id: Field, limit: usize) -> Result<Rerank> {
        Ok(Rerank { query: passages.encode(query)?, passages: passages.clone(), id, limit })
    }

    fn depth(&self) -> usize {
        self.limit.max(Passages::DEPTH)
    }
}

impl Collector for Rerank {
    type Fruit = Vec<(Score, DocAddress)>;
    type Child = SegmentMatches;

    fn check_schema(&self, schema: &Schema) -> tantivy::Result<()> {
        require_stored(schema, self.id).map_err(into_tantivy)
    }

    fn for_segment(
        &self,
        segment: SegmentOrdinal,
        reader: &SegmentReader,
    ) -> tantivy::Result<SegmentMatches> {
        Ok(SegmentMatches {
            reader: reader.clone(),
            segment,
            depth: self.depth(),
            best: Vec::new(),
        })
    }

    fn requires_scoring(&self) -> bool {
        true
    }

    /// Leaves the collecting to `TopDocs`, which lets the query skip documents.
    fn collect_segment(
        &self,
        weight: &dyn Weight,
        segment: SegmentOrdinal,
        reader: &SegmentReader,
    ) -> tantivy::Result<SegmentMatches> {
        let top = TopDocs::with_limit(self.depth().min(reader.max_doc().max(1) as usize))
            .order_by_score();
        let best = top.merge_fruits(vec![top.collect_segment(weight, segment, reader)?])?;
        Ok(SegmentMatches { best, ..self.for_segment(segment, reader)? })
    }

    fn merge_fruits(&self, segments: Vec<SegmentMatches>) -> tantivy::Result<Self::Fruit> {
        let mut best: Vec<_> = segments.iter().flat_map(|segment| segment.best.clone()).collect();
        keep_best(&mut best, self.depth());
        best.sort_unstable_by_key(|&(_, address)| address);
        let mut matches = Vec::new();
        for SegmentMatches { reader, segment, .. } in &segments {
            let store = reader.get_store_reader(1)?;
            for &(score, address) in
                best.iter().filter(|(_, address)| address.segment_ord == *segment)
            {
                let id = id_of(&store.get(address.doc_id)?, self.id).unwrap_or_default();
                matches.push(((id, address), score));
            }
        }
        let reranked = self.passages.reorder(self.query.as_ref(), matches, |(id, _)| id);
        let best = reranked.map_err(into_tantivy)?.into_iter().take(self.limit);
        Ok(best.map(|((_, address), score)| (score, address)).collect())
    }
}

/// One segment's best matches.
pub struct SegmentMatches {
    reader: SegmentReader,
    segment: SegmentOrdinal,
    depth: usize,
    best: Vec<(Score, DocAddress)>,
}

impl SegmentCollector for SegmentMatches {
    type Fruit = SegmentMatches;

    fn collect(&mut self, doc: DocId, score: Score) {
        self.best.push((score, DocAddress::new(self.segment, doc)));
        if self.best.len() / 8 > self.depth {
            keep_best(&mut self.best, self.depth);
        }
    }

    fn harvest(self) -> SegmentMatches {
        self
    }
}

impl std::fmt::Debug for SegmentMatches {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(&self.best).finish()
    }
}

fn keep_best(matches: &mut Vec<(Score, DocAddress)>, count: usize) {
    matches.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    matches.truncate(count);
}

fn into_tantivy(error: Error) -> TantivyError {
    TantivyError::InvalidArgument(error.to_string())
}
