//! Running queries on a host, with and without termbridge.

use std::fmt;
use std::sync::Arc;

use serde_json::json;
use tantivy::collector::TopDocs;
use tantivy::query::QueryParser;
use tantivy::schema::Field;
use tantivy::{DocAddress, Score, Searcher};

use super::opensearch::OpenSearchClient;
use super::tantivy_host::{self, MemoryIndex};
use super::{Host, Location};
use crate::error::{Error, Result};
use crate::index::Pair;
use crate::search::rerank::reranker;
use crate::search::tantivy_0_27::{Parser, Rerank, host_error, id_of, require_stored};
use crate::search::{ExpandOptions, Expander, Passages, Reranker, Retrieved};

/// A [`Host`] that is ready for queries. A search gives documents' ids with their scores, best first.
pub struct HostSearch {
    engine: Engine,
    has_passages: bool,
    rerankers: Vec<Arc<dyn Reranker>>,
}

enum Engine {
    Tantivy(Box<Local>),
    OpenSearch {
        client: Box<OpenSearchClient>,
        expander: Expander,
        fields: Vec<String>,
        id: String,
        /// The fields whose text the rerankers get.
        texts: Vec<String>,
    },
}

struct Local {
    searcher: Searcher,
    parser: Parser,
    own_parser: QueryParser,
    id: Field,
    /// The stored fields whose text the rerankers get.
    texts: Vec<Field>,
}

impl Host {
    /// Prepares to search the named fields through a pair. A file is indexed in memory first.
    pub fn search(&self, pair: Pair, options: ExpandOptions) -> Result<HostSearch> {
        let (names, id): (Vec<&str>, _) = (self.field_names().collect(), self.id_field()?);
        if names.is_empty() {
            return Err(Error::invalid("no field to search is named"));
        }
        let passages =
            if self.passages { Passages::of(pair.clone(), &self.collection) } else { None };
        let has_passages = passages.is_some();
        let passages = passages.map(|passages| Arc::new(passages) as Arc<dyn Reranker>);
        let rerankers = passages.into_iter().chain(self.rerankers.iter().cloned()).collect();
        let reads_text = !self.rerankers.is_empty();
        let (searcher, fields, id) = match &self.location {
            Location::JsonLines(input) => {
                let mut index = MemoryIndex::new(names.len(), &self.lang, self.stated_steps(""))?;
                index.add(input, &names, id)?;
                index.finish()?
            }
            Location::Tantivy(index) => {
                let id = tantivy_host::field(&index.schema(), id)?;
                let (searcher, fields) = self.analysed_fields(index)?;
                (searcher, fields, id)
            }
            Location::OpenSearch(client) => {
                client.text_fields(&names)?;
                let boosted = |(name, boost): &(String, f32)| format!("{name}^{boost}");
                let engine = Engine::OpenSearch {
                    client: Box::new(client.clone()),
                    expander: Expander::new(pair).options(options),
                    fields: self.fields.iter().map(boosted).collect(),
                    id: id.to_owned(),
                    texts: names
                        .iter()
                        .filter(|_| reads_text)
                        .map(|&name| name.to_owned())
                        .collect(),
                };
                return Ok(HostSearch { engine, has_passages, rerankers });
            }
        };
        require_stored(searcher.schema(), id)?;
        let mut parser = Parser::new(searcher.index(), fields.clone(), pair).options(options);
        let mut own_parser = QueryParser::for_index(searcher.index(), fields.clone());
        for (&field, &(_, boost)) in fields.iter().zip(&self.fields) {
            parser = parser.boost(field, boost);
            own_parser.set_field_boost(field, boost);
        }
        let is_read =
            |&field: &Field| reads_text && searcher.schema().get_field_entry(field).is_stored();
        let texts = fields.into_iter().filter(is_read).collect();
        let engine = Engine::Tantivy(Box::new(Local { searcher, parser, own_parser, id, texts }));
        Ok(HostSearch { engine, has_passages, rerankers })
    }
}

impl HostSearch {
    /// Whether the best matches are reranked by their passages.
    pub fn has_passages(&self) -> bool {
        self.has_passages
    }

    /// Searches for the query's expansion.
    pub fn translated(&self, query: &str, limit: usize) -> Result<Vec<(String, f32)>> {
        match &self.engine {
            Engine::Tantivy(local) if self.rerankers.is_empty() => {
                local.top(&local.parser.parse(query)?, limit)
            }
            Engine::Tantivy(local) => {
                let parsed = local.parser.parse(query)?;
                let rerank = Rerank::with_all(self.rerankers.clone(), query, local.id, limit)?;
                local.ids(local.searcher.search(&parsed, &rerank.texts(local.texts.clone())))
            }
            Engine::OpenSearch { client, expander, fields, id, texts } => {
                let body = expander.expand(query)?.opensearch_body(fields, None);
                let matches =
                    client.search(body, id, texts, limit.max(reranker::depth(&self.rerankers)))?;
                if self.rerankers.is_empty() {
                    return Ok(scored_ids(matches));
                }
                let order =
                    reranker::reorder(&self.rerankers, query, &matches)?.into_iter().take(limit);
                Ok(order.map(|(at, score)| (matches[at].id.clone(), score)).collect())
            }
        }
    }

    /// Searches for the query as it is, as the host would without termbridge.
    pub fn untranslated(&self, query: &str, limit: usize) -> Result<Vec<(String, f32)>> {
        match &self.engine {
            Engine::Tantivy(local) => {
                local.top(&local.own_parser.parse_query_lenient(query).0, limit)
            }
            Engine::OpenSearch { client, fields, id, .. } => {
                let words = json!({"query": query, "fields": fields, "type": "most_fields"});
                client
                    .search(json!({"query": {"multi_match": words}}), id, &[], limit)
                    .map(scored_ids)
            }
        }
    }
}

fn scored_ids(matches: Vec<Retrieved>) -> Vec<(String, f32)> {
    matches.into_iter().map(|found| (found.id, found.score)).collect()
}

impl Local {
    fn top(&self, query: &dyn tantivy::query::Query, limit: usize) -> Result<Vec<(String, f32)>> {
        let limit = limit.min(self.searcher.num_docs() as usize);
        if limit == 0 {
            return Ok(Vec::new());
        }
        self.ids(self.searcher.search(query, &TopDocs::with_limit(limit).order_by_score()))
    }

    fn ids(&self, found: tantivy::Result<Vec<(Score, DocAddress)>>) -> Result<Vec<(String, f32)>> {
        let identify = |(score, address)| {
            let id = id_of(&self.searcher.doc(address).map_err(host_error)?, self.id);
            Ok((id.ok_or_else(|| Error::invalid("a document of the host has no id"))?, score))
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
