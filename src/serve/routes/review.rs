//! The queue of suggestions that wait for a person.

use std::sync::Arc;

use axum::extract::State;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::decisions;
use crate::error::Result;
use crate::format::ReviewRow;
use crate::index::{self, Answer, Hit, Snapshot};
use crate::serve::http::extract::Parameters;
use crate::serve::http::refusal::{RefusalKind, Served};
use crate::serve::wire::shapes::HitShape;
use crate::serve::wire::values::{Count, JsonText, Offset};
use crate::serve::work::live::CommitView;
use crate::serve::work::queue::{QueueOrder, RowsGiven, RowsWanted};
use crate::serve::work::service::{Service, Workload};
use crate::term::Lang;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ReviewParameters {
    /// The language of the terms.
    from: String,
    /// The language of the suggestions.
    to: String,
    #[serde(default)]
    order: QueueOrder,
    /// How many rows to pass over.
    #[serde(default)]
    offset: Offset,
    /// The most rows.
    #[serde(default)]
    k: Count,
    /// For two minutes, or until this name asks again, no other name is given the same rows.
    #[param(max_length = 200)]
    reviewer: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct QueuePage {
    rows: Vec<QueueRow>,
    /// About how many terms have a suggestion that waits.
    open: usize,
    /// About how many terms have an approved translation.
    approved: usize,
    /// About how many terms are not yet ranked. Each request ranks more, so ask again.
    unranked: usize,
}

#[derive(Serialize, ToSchema)]
struct QueueRow {
    source: String,
    #[schema(value_type = String)]
    lang: Lang,
    /// The suggestion, and its runners-up.
    #[schema(value_type = Vec<HitShape>)]
    hits: Vec<Hit>,
    definition: Option<String>,
    /// A sentence that has the source term.
    example: Option<String>,
}

impl QueueRow {
    fn new(lang: Lang, answer: Answer, snapshot: &Snapshot) -> Result<QueueRow> {
        let source = answer.query().to_owned();
        let mut context = ReviewRow::new(&source, [&lang, &lang], None, &[]);
        index::inform(&mut context, snapshot)?;
        let ReviewRow { definition, example, .. } = context;
        Ok(QueueRow { source, lang, hits: answer.into_iter().collect(), definition, example })
    }
}

/// Give the next suggestions to review
#[utoipa::path(get, path = "/v1/review", tag = "review", params(ReviewParameters),
    responses((status = OK, description = "The rows, and how far the review has come.", body = QueuePage)))]
pub async fn review(
    State(service): State<Arc<Service>>,
    Parameters(asked): Parameters<ReviewParameters>,
) -> Served<JsonText> {
    let ReviewParameters { from, to, order, offset, k, reviewer } = asked;
    let (shared, reviewer) = (service.clone(), decisions::reviewer(reviewer)?);
    let page = move |view: &CommitView| {
        let served = view.pair(view.held(&from)?.as_str(), &to, None)?;
        if served.pair.source() == served.pair.target() {
            return Err(RefusalKind::InvalidInput.because("a review needs two different languages"));
        }
        let (offset, reviewer) = (offset.0, reviewer.as_deref());
        let wanted = RowsWanted { order, offset, count: k.0, reviewer };
        let RowsGiven { rows, open, approved, unranked } =
            shared.queues.rows(view, &served.pair, &wanted)?;
        let rows = rows.into_iter().map(|(lang, row)| QueueRow::new(lang, row, &view.snapshot));
        JsonText::of(&QueuePage { rows: rows.collect::<Result<_>>()?, open, approved, unranked })
    };
    service.read(Workload::Bulk, page).await
}
