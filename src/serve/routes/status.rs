//! How the server and its index stand.

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use serde::Serialize;
use utoipa::ToSchema;

use crate::serve::work::service::Service;

#[derive(Serialize, ToSchema)]
pub struct Health {
    #[schema(example = "ok")]
    status: &'static str,
}

/// Tell whether the server is ready
///
/// It answers only once the model is loaded, and until it is told to stop.
#[utoipa::path(get, path = "/health", tag = "status",
    responses((status = OK, description = "It is ready.", body = Health)))]
pub async fn health() -> Json<Health> {
    Json(Health { status: "ok" })
}

/// Give the metrics, for Prometheus
#[utoipa::path(get, path = "/metrics", tag = "status",
    responses((status = OK, description = "The metrics.", body = String, content_type = "application/openmetrics-text")))]
pub async fn metrics(State(service): State<Arc<Service>>) -> impl IntoResponse {
    let metrics = &service.metrics;
    for (queue, load) in service.loads() {
        metrics.queued.get_or_create(&[("queue", queue.to_owned())]).set(load as i64);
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
    /// The pairs of languages whose ranking was learned. Each serves both directions.
    pairs: Vec<Vec<String>>,
    /// The model's name, if there is one.
    model: Option<String>,
    /// Whether the server takes changes.
    writable: bool,
}

/// Describe the index
#[utoipa::path(get, path = "/v1/index", tag = "status",
    responses((status = OK, description = "Its languages and counts.", body = IndexSummary)))]
pub async fn index(State(service): State<Arc<Service>>) -> Json<IndexSummary> {
    let snapshot = &service.view().snapshot;
    Json(IndexSummary {
        terms: snapshot.term_counts().map(|(lang, count)| (lang.to_string(), count)).collect(),
        concepts: snapshot.concept_count(),
        decisions: snapshot.decision_count(),
        pairs: snapshot.ranked_pairs().map(|(a, b)| vec![a.to_string(), b.to_string()]).collect(),
        model: snapshot.model().map(|model| model.name().to_owned()),
        writable: service.is_writable(),
    })
}
