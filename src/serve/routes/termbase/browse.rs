//! The termbase as a table.

use std::sync::Arc;

use axum::extract::State;

use crate::index::{ConceptFilter, TermbasePage};
use crate::serve::http::extract::Parameters;
use crate::serve::http::refusal::Served;
use crate::serve::wire::values::{JsonText, PageParameters};
use crate::serve::work::live::CommitView;
use crate::serve::work::service::{Service, Workload};

/// Filter and sort the concepts
#[utoipa::path(get, path = "/v1/termbase", tag = "termbase", params(ConceptFilter, PageParameters),
    responses((status = OK, description = "The concepts, each with its last change.", body = TermbasePage)))]
pub async fn browse(
    State(service): State<Arc<Service>>,
    Parameters(filter): Parameters<ConceptFilter>,
    Parameters(page): Parameters<PageParameters>,
) -> Served<JsonText> {
    let list =
        move |view: &CommitView| JsonText::of(&view.snapshot.browse(&filter, page.positions())?);
    service.read(Workload::Bulk, list).await
}
