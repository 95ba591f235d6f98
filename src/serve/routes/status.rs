//! How the server and its index stand.

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use serde::Serialize;
use utoipa::ToSchema;

use crate::serve::http::refusal::Served;
use crate::serve::work::service::Service;

#[derive(Serialize, ToSchema)]
pub struct Health {
    /// `ok`, or `degraded` while there is a problem.
    #[schema(example = "ok")]
    status: &'static str,
    /// `reload_failed` means that an earlier commit is served, and `no_model` that searches do
    /// without the model. The log has the causes.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    problems: Vec<&'static str>,
}

/// Tell whether the server is ready
///
/// It answers from when the model is loaded until it is told to stop. The status is 200 even with a
/// problem, since the server still answers, and its replicas likely have the same one.
#[utoipa::path(get, path = "/health", tag = "status",
    responses((status = OK, description = "It is ready.", body = Health)))]
pub async fn health(State(service): State<Arc<Service>>) -> Json<Health> {
    let problems = service.problems().into_iter().filter(|&(_, is_there)| is_there);
    let problems = Vec::from_iter(problems.map(|(name, _)| name));
    Json(Health { status: if problems.is_empty() { "ok" } else { "degraded" }, problems })
}

/// Give the metrics, for Prometheus
#[utoipa::path(get, path = "/metrics", tag = "status",
    responses((status = OK, description = "The metrics.", body = String, content_type = "application/openmetrics-text")))]
pub async fn metrics(State(service): State<Arc<Service>>) -> impl IntoResponse {
    let metrics = &service.metrics;
    for (queue, load) in service.loads() {
        metrics.queued.get_or_create(&[("queue", queue.to_owned())]).set(load as i64);
    }
    for (problem, is_there) in service.problems() {
        metrics.problems.get_or_create(&[("name", problem.to_owned())]).set(is_there.into());
    }
    metrics.terms.clear();
    for (lang, count) in service.view().snapshot.term_counts() {
        metrics.terms.get_or_create(&[("lang", lang.to_string())]).set(count as i64);
    }
    let format = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    ([(CONTENT_TYPE, format)], metrics.text())
}

#[derive(Serialize, ToSchema)]
pub struct IndexSummary {
    /// The number of terms under each language tag.
    terms: BTreeMap<String, usize>,
    concepts: usize,
    decisions: usize,
    /// The number of the latest change, which a decision may give as `as_of`.
    last_change: u64,
    /// The pairs of languages whose ranking was learned. Each serves both directions.
    pairs: Vec<Vec<String>>,
    /// The model's name, if there is one.
    model: Option<String>,
    /// Whether the server takes changes.
    writable: bool,
    /// The language of the documents that `/v1/search` searches, if the server was given any.
    documents: Option<String>,
}

/// Describe the index
#[utoipa::path(get, path = "/v1/index", tag = "status",
    responses((status = OK, description = "Its languages and counts.", body = IndexSummary)))]
pub async fn index(State(service): State<Arc<Service>>) -> Served<Json<IndexSummary>> {
    let snapshot = &service.view().snapshot;
    Ok(Json(IndexSummary {
        terms: snapshot.term_counts().map(|(lang, count)| (lang.to_string(), count)).collect(),
        concepts: snapshot.concept_count(),
        decisions: snapshot.decision_count(),
        last_change: snapshot.last_change()?,
        pairs: snapshot.ranked_pairs().map(|(a, b)| vec![a.to_string(), b.to_string()]).collect(),
        model: snapshot.model().map(|model| model.name().to_owned()),
        writable: service.is_writable(),
        documents: service.documents.as_ref().map(|host| host.lang().to_string()),
    }))
}
