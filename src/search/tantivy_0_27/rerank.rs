//! A collector that orders the best matches with rerankers.

use std::sync::Arc;

use tantivy::collector::{Collector, SegmentCollector, TopDocs};
use tantivy::query::Weight;
use tantivy::schema::{Field, Schema};
use tantivy::{
    DocAddress, DocId, Score, SegmentOrdinal, SegmentReader, TantivyDocument, TantivyError,
};

use super::{id_of, require_stored, text_of};
use crate::error::{Error, Result};
use crate::search::rerank::reranker::{self, Reranker, Retrieved};
use crate::term::limits;

/// Takes the place of `TopDocs`: it collects the best lexical matches, and orders them with a
/// [`Reranker`], or with several in turn.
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
    rerankers: Vec<Arc<dyn Reranker>>,
    query: String,
    id: Field,
    texts: Vec<Field>,
    limit: usize,
}

impl Rerank {
    /// Collects `limit` documents for a query. `id` is the stored field that was harvested as
    /// their ids. This fails for a query over 64 KiB.
    pub fn new(
        reranker: &(impl Reranker + Clone + 'static),
        query: &str,
        id: Field,
        limit: usize,
    ) -> Result<Rerank> {
        Rerank::with_all(vec![Arc::new(reranker.clone())], query, id, limit)
    }

    pub(crate) fn with_all(
        rerankers: Vec<Arc<dyn Reranker>>,
        query: &str,
        id: Field,
        limit: usize,
    ) -> Result<Rerank> {
        limits::QUERY.check(query.len()).map_err(|error| error.within("the query"))?;
        Ok(Rerank { rerankers, query: query.to_owned(), id, texts: Vec::new(), limit })
    }

    /// Adds a reranker, which gets the matches in the order that those before it gave.
    #[must_use]
    pub fn then(mut self, reranker: &(impl Reranker + Clone + 'static)) -> Rerank {
        self.rerankers.push(Arc::new(reranker.clone()));
        self
    }

    /// Names the stored fields whose text a cross-encoder reads, in their order. Put a title first.
    #[must_use]
    pub fn texts(self, fields: Vec<Field>) -> Rerank {
        Rerank { texts: fields, ..self }
    }

    fn depth(&self) -> usize {
        self.limit.max(reranker::depth(&self.rerankers))
    }

    fn retrieved(&self, document: &TantivyDocument, score: Score) -> Retrieved {
        let text = text_of(document, &self.texts);
        Retrieved::new(id_of(document, self.id).unwrap_or_default(), score).text(text)
    }
}

impl Collector for Rerank {
    type Fruit = Vec<(Score, DocAddress)>;
    type Child = SegmentMatches;

    fn check_schema(&self, schema: &Schema) -> tantivy::Result<()> {
        let mut stored = self.texts.iter().chain([&self.id]);
        stored.try_for_each(|&field| require_stored(schema, field)).map_err(into_tantivy)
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
        let (mut matches, mut addresses) = (Vec::new(), Vec::new());
        for SegmentMatches { reader, segment, .. } in &segments {
            let store = reader.get_store_reader(1)?;
            for &(score, address) in
                best.iter().filter(|(_, address)| address.segment_ord == *segment)
            {
                matches.push(self.retrieved(&store.get(address.doc_id)?, score));
                addresses.push(address);
            }
        }
        let reranked =
            reranker::reorder(&self.rerankers, &self.query, &matches).map_err(into_tantivy)?;
        Ok(reranked
            .into_iter()
            .take(self.limit)
            .map(|(at, score)| (score, addresses[at]))
            .collect())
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
