//! Running queries on a host, with and without termbridge.

use std::fmt;
use std::sync::Arc;

use tantivy::collector::{Count, TopDocs};
use tantivy::query::QueryParser;
use tantivy::schema::Field;
use tantivy::{DocAddress, Score, Searcher};

use super::opensearch::{OpenSearchClient, unmarked};
use super::tantivy_host::{self, MemoryIndex};
use super::{Host, Location};
use crate::error::{Error, Result};
use crate::index::Pair;
use crate::search::rerank::reranker;
use crate::search::tantivy_0_27::{Parser, Rerank, host_error, id_of, require_stored, text_of};
use crate::search::{
    ExpandOptions, Expander, Expansion, Passages, Reranker, Retrieved, untranslated_body,
};

/// A [`Host`] that is ready for queries. A search gives documents' ids with their scores, best first.
pub struct HostSearch {
    engine: Engine,
    expander: Expander,
    has_passages: bool,
    rerankers: Vec<Arc<dyn Reranker>>,
}

/// What a [`HostSearch`] found for one query.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Found {
    /// The best documents' ids with their scores, best first.
    pub hits: Vec<(String, f32)>,
    /// What was searched for.
    pub expansion: Expansion,
    /// The number of all matches, if they were counted.
    pub count: Option<usize>,
    /// Whether too few documents had every word, so that any word will do.
    pub relaxed: bool,
}

enum Engine {
    Tantivy(Box<Local>),
    OpenSearch {
        client: Box<OpenSearchClient>,
        fields: Vec<String>,
        id: String,
        /// The fields whose text is read with each match.
        texts: Vec<String>,
    },
}

struct Local {
    searcher: Searcher,
    parser: Parser,
    own_parser: QueryParser,
    id: Field,
    /// The stored fields whose text is read with each match.
    texts: Vec<Field>,
}

/// A tantivy searcher, with the fields to search and the field of the ids.
pub(super) type Searchable = (Searcher, Vec<Field>, Field);

impl Host {
    /// Prepares to search the named fields through a pair. A file is indexed in memory first.
    pub fn search(&self, pair: Pair, options: ExpandOptions) -> Result<HostSearch> {
        let expander = Expander::new(pair).options(options);
        self.search_in(self.indexed_file()?, expander, !self.rerankers.is_empty())
    }

    /// The documents of a file, indexed in memory. Other hosts have their own index.
    pub(super) fn indexed_file(&self) -> Result<Option<Searchable>> {
        let (names, id): (Vec<&str>, _) = (self.field_names().collect(), self.id_field()?);
        if names.is_empty() {
            return Err(Error::invalid("no field to search is named"));
        }
        let Location::JsonLines(input) = &self.location else { return Ok(None) };
        let mut index = MemoryIndex::new(names.len(), &self.lang, self.stated_steps(""))?;
        index.add(input, &names, id)?;
        index.finish().map(Some)
    }

    /// `file` is what [`indexed_file`](Self::indexed_file) gave.
    pub(super) fn search_in(
        &self,
        file: Option<Searchable>,
        expander: Expander,
        reads_text: bool,
    ) -> Result<HostSearch> {
        let (id, pair) = (self.id_field()?, expander.pair().clone());
        let passages =
            if self.passages { Passages::of(pair.clone(), &self.collection) } else { None };
        let has_passages = passages.is_some();
        let passages = passages.map(|passages| Arc::new(passages) as Arc<dyn Reranker>);
        let rerankers = passages.into_iter().chain(self.rerankers.iter().cloned()).collect();
        let (searcher, fields, id) = match &self.location {
            Location::JsonLines(_) => file.expect("a file is indexed before it is searched"),
            Location::Tantivy(index) => {
                let id = tantivy_host::field(&index.schema(), id)?;
                let (searcher, fields) = self.analysed_fields(index)?;
                (searcher, fields, id)
            }
            Location::OpenSearch(client) => {
                let (mappings, mut fields, mut texts) =
                    (client.mappings()?, Vec::new(), Vec::new());
                for (name, boost) in &self.fields {
                    let searched =
                        mappings.as_ref().map_or(Ok(name.clone()), |own| own.searched(name))?;
                    fields.push(format!("{searched}^{boost}"));
                    if reads_text {
                        // A field that `_source` lacks is searched, though no reranker can read it.
                        let sources =
                            mappings.as_ref().map(|own| own.sources(name).unwrap_or_default());
                        texts.extend(sources.unwrap_or_else(|| vec![unmarked(name)]));
                    }
                }
                let (client, id) = (Box::new(client.clone()), id.to_owned());
                let engine = Engine::OpenSearch { client, fields, id, texts };
                return Ok(HostSearch { engine, expander, has_passages, rerankers });
            }
        };
        require_stored(searcher.schema(), id)?;
        let mut parser = Parser::new(searcher.index(), fields.clone(), pair);
        let mut own_parser = QueryParser::for_index(searcher.index(), fields.clone());
        for (&field, &(_, boost)) in fields.iter().zip(&self.fields) {
            parser = parser.boost(field, boost);
            own_parser.set_field_boost(field, boost);
        }
        let is_read =
            |&field: &Field| reads_text && searcher.schema().get_field_entry(field).is_stored();
        let texts = fields.into_iter().filter(is_read).collect();
        let engine = Engine::Tantivy(Box::new(Local { searcher, parser, own_parser, id, texts }));
        Ok(HostSearch { engine, expander, has_passages, rerankers })
    }
}

impl HostSearch {
    /// Whether the best matches are reranked by their passages.
    pub fn has_passages(&self) -> bool {
        self.has_passages
    }

    /// Searches for the query's expansion.
    pub fn translated(&self, query: &str, limit: usize) -> Result<Vec<(String, f32)>> {
        Ok(self.find(query, limit, None)?.hits)
    }

    /// Searches for the query's expansion, and tells what that was. Given `enough`, it also
    /// [counts](Expander::expand_counted) the matches, and requires every word if so many have them all.
    pub fn find(&self, query: &str, limit: usize, enough: Option<usize>) -> Result<Found> {
        let (expansion, count, relaxed) = match enough {
            Some(enough) => {
                let counted = self.expander.expand_counted(query, enough, |own| self.count(own))?;
                (counted.expansion, Some(counted.count), counted.relaxed)
            }
            None => (self.expander.expand(query)?, None, false),
        };
        Ok(Found { hits: scored_ids(self.hits(&expansion, limit)?), expansion, count, relaxed })
    }

    fn count(&self, expansion: &Expansion) -> Result<usize> {
        match &self.engine {
            Engine::Tantivy(local) => {
                local.searcher.search(&local.parser.query(expansion)?, &Count).map_err(host_error)
            }
            Engine::OpenSearch { client, fields, .. } => {
                client.count(expansion.opensearch_body(fields, None))
            }
        }
    }

    pub(super) fn hits(&self, expansion: &Expansion, limit: usize) -> Result<Vec<Retrieved>> {
        let query = &expansion.query;
        match &self.engine {
            Engine::Tantivy(local) if self.rerankers.is_empty() => {
                local.top(&local.parser.query(expansion)?, limit)
            }
            Engine::Tantivy(local) => {
                let parsed = local.parser.query(expansion)?;
                let rerank = Rerank::with_all(self.rerankers.clone(), query, local.id, limit)?;
                local.read(local.searcher.search(&parsed, &rerank.texts(local.texts.clone())))
            }
            Engine::OpenSearch { client, fields, id, texts } => {
                let body = expansion.opensearch_body(fields, None);
                let matches =
                    client.search(body, id, texts, limit.max(reranker::depth(&self.rerankers)))?;
                if self.rerankers.is_empty() {
                    return Ok(matches);
                }
                let order =
                    reranker::reorder(&self.rerankers, query, &matches)?.into_iter().take(limit);
                Ok(order.map(|(at, score)| Retrieved { score, ..matches[at].clone() }).collect())
            }
        }
    }

    /// Searches for the query as it is, as the host would without termbridge.
    pub fn untranslated(&self, query: &str, limit: usize) -> Result<Vec<(String, f32)>> {
        self.untranslated_hits(query, limit).map(scored_ids)
    }

    pub(super) fn untranslated_hits(&self, query: &str, limit: usize) -> Result<Vec<Retrieved>> {
        match &self.engine {
            Engine::Tantivy(local) => {
                local.top(&local.own_parser.parse_query_lenient(query).0, limit)
            }
            Engine::OpenSearch { client, fields, id, texts } => {
                client.search(untranslated_body(query, fields), id, texts, limit)
            }
        }
    }
}

fn scored_ids(matches: Vec<Retrieved>) -> Vec<(String, f32)> {
    matches.into_iter().map(|found| (found.id, found.score)).collect()
}

impl Local {
    fn top(&self, query: &dyn tantivy::query::Query, limit: usize) -> Result<Vec<Retrieved>> {
        let limit = limit.min(self.searcher.num_docs() as usize);
        if limit == 0 {
            return Ok(Vec::new());
        }
        self.read(self.searcher.search(query, &TopDocs::with_limit(limit).order_by_score()))
    }

    fn read(&self, found: tantivy::Result<Vec<(Score, DocAddress)>>) -> Result<Vec<Retrieved>> {
        let identify = |(score, address)| {
            let document = self.searcher.doc(address).map_err(host_error)?;
            let id = id_of(&document, self.id)
                .ok_or_else(|| Error::invalid("a document of the host has no id"))?;
            Ok(Retrieved::new(id, score).text(text_of(&document, &self.texts)))
        };
        found.map_err(host_error)?.into_iter().map(identify).collect()
    }
}

impl fmt::Debug for HostSearch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HostSearch")
            .field("has_passages", &self.has_passages())
            .finish_non_exhaustive()
    }
}
