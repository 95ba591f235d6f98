//! Turning a search query into a weighted query in another language.

use std::sync::Arc;

use axum::extract::State;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::host;
use crate::search::tantivy_0_27::trial::DocumentTrial;
use crate::search::{ExpandOptions, Expansion};
use crate::serve::http::extract::{Parameters, Payload};
use crate::serve::http::refusal::{RefusalKind, Served};
use crate::serve::wire::values::JsonText;
use crate::serve::work::live::CommitView;
use crate::serve::work::service::{Service, Workload};

/// Each field multiplies the size of the answer.
const MOST_FIELDS: usize = 64;
const MOST_FIELD_BYTES: usize = 4096;

#[derive(Clone, Copy, Default, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ExpansionFormat {
    #[default]
    #[serde(alias = "jsonl")]
    Json,
    Opensearch,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ExpandParameters {
    /// The language of the query, or `auto`.
    from: String,
    /// The language of the documents.
    to: String,
    /// The query. It may have "phrases", +required and -excluded words.
    q: String,
    /// With `opensearch`, the answer is a search request to send on.
    #[serde(default)]
    format: ExpansionFormat,
    /// A field for OpenSearch to search, such as `title^2`. Give it once for each field.
    #[serde(default)]
    #[param(max_items = 64)]
    field: Vec<String>,
    /// The most clauses in the request for OpenSearch.
    #[param(maximum = 65535)]
    max_clauses: Option<u16>,
}

impl ExpandParameters {
    fn answer(self, options: ExpandOptions, view: &CommitView) -> Served<JsonText> {
        let expander = view.search_pair(&self.from, &self.to)?.expander().options(options);
        let expansion = expander.expand(&self.q)?;
        match self.format {
            ExpansionFormat::Json => JsonText::of(&expansion),
            ExpansionFormat::Opensearch => {
                let within =
                    |clauses: u16| expansion.to_opensearch_within(&self.field, clauses.into());
                let body =
                    self.max_clauses.map_or_else(|| expansion.to_opensearch(&self.field), within);
                Ok(JsonText(body.into_bytes()))
            }
        }
    }
}

#[derive(Serialize, ToSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "only its schema is used")]
enum ExpansionOrRequest {
    Spans(Expansion),
    /// The body of a search request to OpenSearch or Elasticsearch.
    Request {
        #[schema(value_type = Object)]
        query: (),
    },
}

/// Expand a search query
#[utoipa::path(get, path = "/v1/expand", tag = "search", params(ExpandParameters, ExpandOptions),
    responses((status = OK, description = "The expansion, in the format asked for.", body = ExpansionOrRequest)))]
pub async fn expand(
    State(service): State<Arc<Service>>,
    Parameters(asked): Parameters<ExpandParameters>,
    Parameters(options): Parameters<ExpandOptions>,
) -> Served<JsonText> {
    if asked.field.len() > MOST_FIELDS || asked.field.concat().len() > MOST_FIELD_BYTES {
        let message = "past the limit of 64 fields, and 4 KiB for their names; use a wildcard";
        return Err(RefusalKind::LimitExceeded.because(message));
    }
    service.read(Workload::Model, move |view| asked.answer(options, view)).await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct DocumentToMatch {
    /// The language of the query, or `auto`.
    from: String,
    /// The language of the document.
    to: String,
    /// The query.
    q: String,
    /// The document.
    text: String,
}

/// Tell whether a query finds a document
///
/// The document is searched as `termbridge search` does a file: in lower case, and stemmed. The
/// positions are those of the expansion that `/v1/expand` gives with the same options.
#[utoipa::path(post, path = "/v1/match", tag = "search", params(ExpandOptions), request_body = DocumentToMatch,
    responses((status = OK, description = "What the search makes of the document.", body = DocumentTrial)))]
pub async fn match_document(
    State(service): State<Arc<Service>>,
    Parameters(options): Parameters<ExpandOptions>,
    Payload(DocumentToMatch { from, to, q, text }): Payload<DocumentToMatch>,
) -> Served<JsonText> {
    let search = move |view: &CommitView| {
        let served = view.search_pair(&from, &to)?;
        let expansion = served.expander().options(options).expand(&q)?;
        JsonText::of(&host::try_document(&expansion, served.pair.target(), &text)?)
    };
    service.read(Workload::Model, search).await
}
