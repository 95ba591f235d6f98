//! Running queries on a host, with and without termbridge.

use std::fmt;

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
use crate::search::tantivy_0_27::{Parser, Rerank, host_error, id_of, require_stored};
use crate::search::{ExpandOptions, Expander, Passages};

/// A [`Host`] that is ready for queries. A search gives documents' ids with their scores, best first.
pub struct HostSearch {
    engine: Engine,
    passages: Option<Passages>,
}

enum Engine {
    Tantivy(Box<Local>),
    OpenSearch {
        client: Box<OpenSearchClient>,
        expander: Expander,
        fields: Vec<String>,
        id: String,
    },
}

struct Local {
    searcher: Searcher,
    parser: Parser,
    own_parser: QueryParser,
    id: Field,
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
                };
                return Ok(HostSearch { engine, passages });
            }
        };
        require_stored(searcher.schema(), id)?;
        let mut parser = Parser::new(searcher.index(), fields.clone(), pair).options(options);
        let mut own_parser = QueryParser::for_index(searcher.index(), fields.clone());
        for (&field, &(_, boost)) in fields.iter().zip(&self.fields) {
            parser = parser.boost(field, boost);
            own_parser.set_field_boost(field, boost);
        }
        let engine = Engine::Tantivy(Box::new(Local { searcher, parser, own_parser, id }));
        Ok(HostSearch { engine, passages })
    }
}

impl HostSearch {
    /// Whether the best matches are reranked by their passages.
    pub fn has_passages(&self) -> bool {
        self.passages.is_some()
    }

    /// Searches for the query's expansion.
    pub fn translated(&self, query: &str, limit: usize) -> Result<Vec<(String, f32)>> {
        match (&self.engine, &self.passages) {
            (Engine::Tantivy(local), None) => local.top(&local.parser.parse(query)?, limit),
            (Engine::Tantivy(local), Some(passages)) => {
                let parsed = local.parser.parse(query)?;
                let rerank = Rerank::new(passages, query, local.id, limit)?;
                local.ids(local.searcher.search(&parsed, &rerank))
            }
            (Engine::OpenSearch { client, expander, fields, id }, passages) => {
                let body = expander.expand(query)?.opensearch_body(fields, None);
                let Some(passages) = passages else { return client.search(body, id, limit) };
                let matches = client.search(body, id, limit.max(Passages::DEPTH))?;
                Ok(passages.rerank(query, matches)?.into_iter().take(limit).collect())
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
                client.search(json!({"query": {"multi_match": words}}), id, limit)
            }
        }
    }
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
