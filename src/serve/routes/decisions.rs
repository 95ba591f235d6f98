//! People's decisions on pairs of terms.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::shapes::{FieldShape, TermShape, VerdictShape};
use super::values::{Count, JsonText, Offset};
use crate::index::Writer;
use crate::serve::http::extract::{Parameters, Payload};
use crate::serve::http::refusal::{RefusalKind, Served};
use crate::serve::work::live::{self, CommitView};
use crate::serve::work::service::{Service, Workload};
use crate::term::{Decision, Field, Term, Verdict};

const MOST_NAME_CHARACTERS: usize = 200;

#[derive(Clone, Copy, Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum DecisionKind {
    Accept,
    Reject,
    Forbid,
    Withdraw,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewDecision {
    from: String,
    to: String,
    #[schema(min_length = 1)]
    source: String,
    #[schema(min_length = 1)]
    target: String,
    decision: DecisionKind,
    /// The suggestion that `target` corrects. `accept` rejects it in the same commit, and
    /// `withdraw` takes that back too.
    #[schema(min_length = 1)]
    instead_of: Option<String>,
    /// The name that the decision is recorded under.
    #[schema(max_length = 200)]
    reviewer: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct Receipt {
    decision: DecisionKind,
    /// False for a `withdraw` that found nothing to take back.
    applied: bool,
}

pub(super) fn reviewer(name: Option<String>) -> Served<Option<String>> {
    if name.as_ref().is_some_and(|name| name.chars().count() > MOST_NAME_CHARACTERS) {
        return Err(
            RefusalKind::LimitExceeded.because("a reviewer's name has at most 200 characters")
        );
    }
    Ok(name.map(|name| name.trim().to_owned()).filter(|name| !name.is_empty()))
}

/// Accept, reject or forbid a pair, or withdraw that
///
/// It answers once the decision is on the disk, and the next lookup shows it. Sending it again
/// does no harm.
#[utoipa::path(post, path = "/v1/decisions", tag = "review", request_body = NewDecision,
    responses((status = OK, description = "It is on the disk.", body = Receipt)))]
pub async fn decide(
    State(service): State<Arc<Service>>,
    Payload(new): Payload<NewDecision>,
) -> Served<Json<Receipt>> {
    let (from, to) = (live::language(&new.from)?, service.view().held(&new.to)?);
    let (source, target) = (Term::new(from, &new.source)?, Term::new(&to, &new.target)?);
    let corrected = new.instead_of.map(|text| Term::new(&to, text)).transpose()?;
    let corrected = corrected.filter(|term| *term != target);
    let (decision, reviewer) = (new.decision, reviewer(new.reviewer)?);
    let record = move |writer: &mut Writer| {
        reviewer.into_iter().for_each(|name| writer.set_reviewer(name));
        match (decision, corrected) {
            (DecisionKind::Accept, Some(wrong)) => writer.reject(source.clone(), wrong)?,
            (DecisionKind::Withdraw, Some(wrong)) => _ = writer.withdraw(source.clone(), wrong)?,
            _ => {}
        }
        Ok(match decision {
            DecisionKind::Accept => writer.accept(source, target).map(|()| true),
            DecisionKind::Reject => writer.reject(source, target).map(|()| true),
            DecisionKind::Forbid => writer.forbid(source, target).map(|()| true),
            DecisionKind::Withdraw => writer.withdraw(source, target),
        }?)
    };
    Ok(Json(Receipt { decision, applied: service.write(record).await? }))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct DecisionParameters {
    /// How many to pass over.
    #[serde(default)]
    offset: Offset,
    /// The most decisions.
    #[serde(default)]
    k: Count,
}

#[derive(Serialize, ToSchema)]
struct DecisionList {
    decisions: Vec<ListedDecision>,
    total: usize,
}

#[derive(Serialize, ToSchema)]
struct ListedDecision {
    #[schema(value_type = VerdictShape)]
    verdict: Verdict,
    /// The term that was asked for, and its translation.
    #[schema(value_type = Vec<TermShape>)]
    terms: [Term; 2],
    /// Who decided and when, and their comments.
    #[schema(value_type = Vec<FieldShape>)]
    fields: Vec<Field>,
}

/// List the decisions
#[utoipa::path(get, path = "/v1/decisions", tag = "review", params(DecisionParameters),
    responses((status = OK, description = "The decisions, oldest first.", body = DecisionList)))]
pub async fn decisions(
    State(service): State<Arc<Service>>,
    Parameters(DecisionParameters { offset, k }): Parameters<DecisionParameters>,
) -> Served<JsonText> {
    let list = move |CommitView { snapshot, .. }: &CommitView| {
        let page = snapshot.list_decisions(offset.0..offset.0 + k.0)?;
        let listed =
            |Decision { verdict, terms, fields, .. }| ListedDecision { verdict, terms, fields };
        let decisions = page.into_iter().map(listed).collect();
        JsonText::of(&DecisionList { decisions, total: snapshot.decision_count() })
    };
    service.read(Workload::Bulk, list).await
}
