//! Checking translations against the termbase.

use std::sync::Arc;

use axum::extract::State;
use serde::Deserialize;
use utoipa::ToSchema;

use crate::serve::http::extract::Payload;
use crate::serve::http::refusal::Served;
use crate::serve::wire::values::{self, JsonText};
use crate::serve::work::lane::Caller;
use crate::serve::work::live::CommitView;
use crate::serve::work::service::{Service, Workload};
use crate::verify::Verification;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SegmentBatch {
    from: String,
    to: String,
    #[schema(max_items = 1000)]
    segments: Vec<GivenSegment>,
    /// Has the model guess what the translator wrote in the place of a missing term.
    #[serde(default)]
    use_model: bool,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct GivenSegment {
    source: String,
    target: String,
}

/// Check translations against the termbase
#[utoipa::path(post, path = "/v1/verify", tag = "termbase", request_body = SegmentBatch,
    responses((status = OK, description = "The findings, if any.", body = Verification)))]
pub async fn verify(
    State(service): State<Arc<Service>>,
    Payload(SegmentBatch { from, to, segments, use_model }): Payload<SegmentBatch>,
) -> Served<JsonText> {
    values::check_batch(&segments)?;
    let check = move |view: &CommitView, caller: &Caller| {
        let segments = segments.into_iter().map(|segment| (segment.source, segment.target));
        let verifier = view.snapshot.verifier().use_model(use_model).progress(caller.progress());
        JsonText::of(&verifier.verify(
            view.snapshot.held(&from)?,
            crate::index::language(&to)?,
            segments,
        )?)
    };
    service.read_long(Workload::Bulk, check).await
}
