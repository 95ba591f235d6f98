//! Turning a search query into a weighted query in another language.

use std::sync::Arc;

use axum::extract::State;
use axum::response::IntoResponse;
use serde::{Deserialize, Serialize};
use utoipa::openapi::schema::AnyOfBuilder;
use utoipa::openapi::{ObjectBuilder, Ref, RefOr, Schema};
use utoipa::{IntoParams, PartialSchema, ToSchema};

use crate::search::{Degradation, ExpandOptions, Expansion};
use crate::serve::http::extract::Parameters;
use crate::serve::http::refusal::{RefusalKind, Served};
use crate::serve::wire::values::JsonText;
use crate::serve::work::lane::Caller;
use crate::serve::work::service::{AskedQuery, Service};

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
    Lucene,
    Tsquery,
    Fts5,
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
    /// With `opensearch`, the answer is a search request to send on. With `lucene`, `tsquery` or
    /// `fts5`, its `query` is a string for that engine's parser.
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
    fn answer(self, expansion: Expansion) -> Served<JsonText> {
        let string =
            |query| JsonText::of(&QueryString { query, degraded: expansion.degraded.clone() });
        match self.format {
            ExpansionFormat::Lucene => string(expansion.to_lucene()),
            ExpansionFormat::Tsquery => string(expansion.to_tsquery()),
            ExpansionFormat::Fts5 => string(expansion.to_fts5()),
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
struct QueryString {
    /// To be passed to the engine as a parameter.
    query: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    degraded: Option<Degradation>,
}

/// An expansion's spans, or a query for one engine.
struct ExpansionOrQuery;

impl PartialSchema for ExpansionOrQuery {
    // A derived schema would say "exactly one of", and an expansion has a `query` too.
    fn schema() -> RefOr<Schema> {
        let request = ObjectBuilder::new()
            .description(Some("The body of a search request to OpenSearch or Elasticsearch."))
            .property("query", ObjectBuilder::new())
            .required("query");
        let any = AnyOfBuilder::new().item(Ref::from_schema_name(Expansion::name()));
        Schema::from(any.item(QueryString::schema()).item(request)).into()
    }
}

impl ToSchema for ExpansionOrQuery {}

/// Expand a search query
///
/// An answer that was made without the model has the header `Termbridge-Degraded: true`.
#[utoipa::path(get, path = "/v1/expand", tag = "search", params(ExpandParameters, ExpandOptions),
    responses((status = OK, description = "The expansion, in the format asked for.", body = ExpansionOrQuery)))]
pub async fn expand(
    State(service): State<Arc<Service>>,
    Parameters(asked): Parameters<ExpandParameters>,
    Parameters(options): Parameters<ExpandOptions>,
) -> Served<impl IntoResponse> {
    if asked.field.len() > MOST_FIELDS || asked.field.concat().len() > MOST_FIELD_BYTES {
        let message = "past the limit of 64 fields, and 4 KiB for their names; use a wildcard";
        return Err(RefusalKind::LimitExceeded.because(message));
    }
    let (from, to, text) = (asked.from.clone(), asked.to.clone(), asked.q.clone());
    let answer = move |expansion: Expansion, _: &Caller| {
        // A request for OpenSearch has no place to say so.
        let degraded = expansion.degraded.as_ref().map(|_| [("termbridge-degraded", "true")]);
        Ok((degraded, asked.answer(expansion)?))
    };
    service.search(AskedQuery { from, to, text, options }, answer).await
}
