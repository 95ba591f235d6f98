//! Searching the documents that the server was given at its start.

use std::sync::Arc;

use axum::extract::State;
use serde::Deserialize;
use utoipa::IntoParams;

use crate::host::SearchComparison;
use crate::search::ExpandOptions;
use crate::serve::http::extract::Parameters;
use crate::serve::http::refusal::{RefusalKind, Served};
use crate::serve::wire::values::{Count, JsonText};
use crate::serve::work::live::CommitView;
use crate::serve::work::service::{Service, Workload};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct SearchParameters {
    /// The language of the query, or `auto`.
    from: String,
    /// The language of the documents.
    to: String,
    /// The query.
    q: String,
    /// The most documents in each list.
    #[serde(default)]
    k: Count,
}

/// Search the server's documents, with and without translation
#[utoipa::path(get, path = "/v1/search", tag = "search", params(SearchParameters, ExpandOptions),
    responses((status = OK, description = "Both lists, with the words to mark.", body = SearchComparison)))]
pub async fn search(
    State(service): State<Arc<Service>>,
    Parameters(SearchParameters { from, to, q, k }): Parameters<SearchParameters>,
    Parameters(options): Parameters<ExpandOptions>,
) -> Served<JsonText> {
    let shared = service.clone();
    let compare = move |view: &CommitView| {
        let none = || RefusalKind::NotFound.because("this server was started with no documents");
        let host = shared.documents.as_ref().ok_or_else(none)?;
        let expander = view.search_pair(&from, &to)?.expander().options(options);
        let expansion = shared.expand(&expander, &q)?;
        JsonText::of(&host.compare(expander, &expansion, k.0)?)
    };
    service.read(Workload::Model, compare).await
}
