//! The changes to the termbase, and undoing one.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::error::{Error, Result};
use crate::index::{HistoryEntry, Writer};
use crate::serve::http::extract::{Parameters, Payload};
use crate::serve::http::refusal::{Refusal, RefusalKind, Served};
use crate::serve::wire::changes::{Applied, ChangeParameters};
use crate::serve::wire::values::{Count, JsonText};
use crate::serve::work::live::CommitView;
use crate::serve::work::service::{Service, Workload};

/// Of each change, so that an answer stays small after an import.
const MOST_RECORDS: usize = 100;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct HistoryParameters {
    /// Gives only the changes to the concept that has or had this id.
    id: Option<String>,
    /// Gives only the changes with a lower number, as for the next page.
    #[param(value_type = Option<u64>, maximum = 4294967295u32)]
    before: Option<u32>,
    /// The most changes.
    #[serde(default)]
    k: Count,
}

#[derive(Serialize, ToSchema)]
struct ChangeList {
    changes: Vec<HistoryEntry>,
}

/// What names no concept or change is not found.
fn not_found(error: Error) -> Refusal {
    RefusalKind::NotFound.for_invalid(error)
}

/// List the changes, newest first
///
/// Each shows its first 100 records, and `size` counts them all.
#[utoipa::path(get, path = "/v1/history", tag = "termbase", params(HistoryParameters),
    responses((status = OK, description = "The changes.", body = ChangeList)))]
pub async fn history(
    State(service): State<Arc<Service>>,
    Parameters(HistoryParameters { id, before, k }): Parameters<HistoryParameters>,
) -> Served<JsonText> {
    let list = move |CommitView { snapshot, .. }: &CommitView| {
        let mut history = snapshot.history().most_records(MOST_RECORDS);
        if let Some(id) = id {
            history = history.of_concept(&id).map_err(not_found)?;
        }
        let page = history.before(before.map_or(u64::MAX, u64::from)).take(k.0);
        JsonText::of(&ChangeList { changes: page.collect::<Result<_>>()? })
    };
    service.read(Workload::Bulk, list).await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct UndoRequest {
    /// The number of the change. It must be named, since the latest may be another person's.
    #[schema(value_type = u64, maximum = 4294967295u32)]
    change: u32,
}

#[derive(Deserialize, Serialize, ToSchema)]
pub struct Undone {
    /// The number of the undo itself, which can be undone in its turn.
    change: u64,
    /// The change that it took back.
    undoes: u64,
}

/// Take back a change
///
/// If a later change stands in the way, the answer is a 409 that names it.
#[utoipa::path(post, path = "/v1/undo", tag = "termbase", params(ChangeParameters), request_body = UndoRequest,
    responses((status = OK, description = "It is on the disk.", body = Undone)))]
pub async fn undo(
    State(service): State<Arc<Service>>,
    parameters: ChangeParameters,
    Payload(UndoRequest { change }): Payload<UndoRequest>,
) -> Served<Applied<Json<Undone>>> {
    let undo = move |writer: &mut Writer| {
        Ok(Undone {
            change: writer.ledger().next_change()?,
            undoes: writer.undo(u64::from(change))?,
        })
    };
    let apply = move |writer: &mut Writer| {
        parameters.apply(writer, &change.to_string(), undo).map_err(not_found)
    };
    // The terms that come back may need the model.
    service.write_apart(apply).await?.answer_with(|undone| Ok(Json(undone)))
}
