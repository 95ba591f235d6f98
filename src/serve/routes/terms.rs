//! Finding stored terms: by their start, and in a text.

use std::sync::Arc;

use axum::extract::State;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::index::Spot;
use crate::serve::http::extract::{Parameters, Payload};
use crate::serve::http::refusal::Served;
use crate::serve::wire::values::{Count, JsonText};
use crate::serve::work::live::CommitView;
use crate::serve::work::service::{Service, Workload};
use crate::term::Term;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct CompletionParameters {
    /// The language of the terms.
    lang: String,
    /// What has been typed so far.
    q: String,
    /// The most terms.
    #[serde(default)]
    k: Count,
}

#[derive(Serialize, ToSchema)]
struct Completions {
    terms: Vec<Term>,
}

/// Complete a term
///
/// Case, accents and hyphens do not matter. Forbidden terms are left out.
#[utoipa::path(get, path = "/v1/complete", tag = "lookup", params(CompletionParameters),
    responses((status = OK, description = "The terms, in alphabetical order.", body = Completions)))]
pub async fn complete(
    State(service): State<Arc<Service>>,
    Parameters(CompletionParameters { lang, q, k }): Parameters<CompletionParameters>,
) -> Served<JsonText> {
    let find = move |view: &CommitView| {
        JsonText::of(&Completions {
            terms: view.snapshot.complete(view.snapshot.held(&lang)?, &q, k.0)?,
        })
    };
    service.read(Workload::Stored, find).await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct TextToSpot {
    lang: String,
    text: String,
}

#[derive(Serialize, ToSchema)]
struct Spots {
    spots: Vec<Spot>,
}

/// Find the stored terms in a text
#[utoipa::path(post, path = "/v1/spot", tag = "lookup", request_body = TextToSpot,
    responses((status = OK, description = "The terms, in the order that they start.", body = Spots)))]
pub async fn spot(
    State(service): State<Arc<Service>>,
    Payload(TextToSpot { lang, text }): Payload<TextToSpot>,
) -> Served<JsonText> {
    let find = move |view: &CommitView| {
        JsonText::of(&Spots { spots: view.snapshot.spot(view.snapshot.held(&lang)?, &text)? })
    };
    service.read(Workload::Bulk, find).await
}
