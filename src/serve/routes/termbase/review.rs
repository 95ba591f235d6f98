//! The suggestions that wait for a person, and people's decisions on them.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::index::{NewDecision, QueueOrder, QueuePage, Receipt, Writer};
use crate::serve::http::extract::{Parameters, Payload};
use crate::serve::http::refusal::Served;
use crate::serve::wire::changes::{Applied, ChangeParameters};
use crate::serve::wire::values::{JsonText, PageParameters};
use crate::serve::work::live::CommitView;
use crate::serve::work::service::{Service, Workload};
use crate::term::Decision;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ReviewParameters {
    /// The language of the terms.
    from: String,
    /// The language of the suggestions.
    to: String,
    #[serde(default)]
    order: QueueOrder,
    /// For two minutes, or until this name asks again, no other name is given the same rows.
    #[param(max_length = 200)]
    reviewer: Option<String>,
    /// Any text that stands for one window. It holds the rows in the name's place, so that two
    /// windows of one reviewer get different rows too.
    #[param(max_length = 200)]
    session: Option<String>,
}

/// Give the next suggestions to review
#[utoipa::path(get, path = "/v1/review", tag = "review", params(ReviewParameters, PageParameters),
    responses((status = OK, description = "The rows, and how far the review has come.", body = QueuePage)))]
pub async fn review(
    State(service): State<Arc<Service>>,
    Parameters(ReviewParameters { from, to, order, reviewer, session }): Parameters<
        ReviewParameters,
    >,
    Parameters(page): Parameters<PageParameters>,
) -> Served<JsonText> {
    let (shared, holder) = (service.clone(), session.or(reviewer));
    let deal = move |view: &CommitView| {
        let pair = &view.pair(&from, &to, None)?.pair;
        JsonText::of(&shared.review.page(pair, order, page.positions(), holder.as_deref())?)
    };
    service.read(Workload::Bulk, deal).await
}

/// Accept, reject or forbid a pair, or withdraw that
///
/// It answers once the decision is on the disk, and the next lookup shows it. Sent again with
/// its `Idempotency-Key`, it does not overrule what has been decided meanwhile.
#[utoipa::path(post, path = "/v1/decisions", tag = "review", params(ChangeParameters), request_body = NewDecision,
    responses((status = OK, description = "It is on the disk.", body = Receipt)))]
pub async fn decide(
    State(service): State<Arc<Service>>,
    change: ChangeParameters,
    Payload(new): Payload<NewDecision>,
) -> Served<Applied<Json<Receipt>>> {
    let body = format!("{new:?}");
    let decide = move |writer: &mut Writer| Ok(change.apply(writer, &body, |own| own.decide(new))?);
    service.write(decide).await?.answer_with(|receipt| Ok(Json(receipt)))
}

#[derive(Serialize, ToSchema)]
struct DecisionList {
    decisions: Vec<Decision>,
    /// How many there are on all pages.
    total: usize,
}

/// List the decisions
#[utoipa::path(get, path = "/v1/decisions", tag = "review", params(PageParameters),
    responses((status = OK, description = "The decisions, oldest first.", body = DecisionList)))]
pub async fn decisions(
    State(service): State<Arc<Service>>,
    Parameters(page): Parameters<PageParameters>,
) -> Served<JsonText> {
    let list = move |CommitView { snapshot, .. }: &CommitView| {
        let decisions = snapshot.list_decisions(page.positions())?;
        JsonText::of(&DecisionList { decisions, total: snapshot.decision_count() })
    };
    service.read(Workload::Bulk, list).await
}
