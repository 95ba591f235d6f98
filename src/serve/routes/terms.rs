//! Finding stored terms: by their start, and in a text.

use std::sync::Arc;

use axum::extract::State;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::error::Result;
use crate::index::{Snapshot, Spot};
use crate::serve::http::extract::{Parameters, Payload};
use crate::serve::http::refusal::Served;
use crate::serve::wire::values::{Count, JsonText};
use crate::serve::work::lane::Caller;
use crate::serve::work::live::CommitView;
use crate::serve::work::service::{Service, Workload};
use crate::term::{Lang, Term, limits};

/// The bytes of a text that are searched before the caller is looked for again.
const STRETCH: usize = 64 << 10;
/// Nothing farther from a term's start than this bears on whether it is spotted.
const MARGIN: usize = 2 * limits::TERM.most;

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
    let find = move |view: &CommitView, caller: &Caller| {
        let lang = view.snapshot.held(&lang)?;
        JsonText::of(&Spots { spots: spots(&view.snapshot, &lang, &text, caller)? })
    };
    service.read_long(Workload::Bulk, find).await
}

/// Spots a stretch at a time, for as long as the caller waits.
fn spots(snapshot: &Snapshot, lang: &Lang, text: &str, caller: &Caller) -> Result<Vec<Spot>> {
    let mut spots = Vec::new();
    for start in (0..text.len()).step_by(STRETCH) {
        caller.check()?;
        let own = start..start + STRETCH;
        let [from, to] =
            [start.saturating_sub(MARGIN), own.end + MARGIN].map(|at| text.floor_char_boundary(at));
        for mut spot in snapshot.spot(lang, &text[from..to])? {
            spot.range = from + spot.range.start..from + spot.range.end;
            spots.extend(own.contains(&spot.range.start).then_some(spot));
        }
    }
    Ok(spots)
}
