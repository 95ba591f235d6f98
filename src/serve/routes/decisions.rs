//! People's decisions on pairs of terms.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::index::Writer;
use crate::serve::http::extract::{Parameters, Payload};
use crate::serve::http::refusal::{RefusalKind, Served};
use crate::serve::wire::shapes::{FieldShape, TermShape, VerdictShape};
use crate::serve::wire::values::{Count, JsonText, Offset};
use crate::serve::work::live::CommitView;
use crate::serve::work::service::{Service, Workload};
use crate::term::{Decision, Field, Term, Verdict};

const MOST_NAME_CHARACTERS: usize = 200;

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum DecisionKind {
    Accept,
    Reject,
    Forbid,
    Withdraw,
}

#[derive(Deserialize, Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewDecision {
    from: String,
    to: String,
    #[schema(min_length = 1)]
    source: String,
    #[schema(min_length = 1)]
    target: String,
    decision: DecisionKind,
    /// With `accept`, the suggestion that `target` corrects. It is rejected in the same commit.
    #[schema(min_length = 1)]
    #[serde(skip_serializing_if = "Option::is_none")]
    instead_of: Option<String>,
    /// The name that the decision is recorded under.
    #[schema(max_length = 200)]
    #[serde(skip_serializing_if = "Option::is_none")]
    reviewer: Option<String>,
}

impl NewDecision {
    /// The decision that would put a pair back as it now stands.
    fn restoring(pair: [Term; 2], writer: &mut Writer) -> Served<NewDecision> {
        let (decision, [source, target]) = match writer.decision_on(&pair)? {
            None => (DecisionKind::Withdraw, pair),
            Some(Decision { verdict: Verdict::Accepted, terms, .. }) => {
                (DecisionKind::Accept, terms)
            }
            Some(Decision { terms, .. }) if terms[1].is_forbidden() => {
                (DecisionKind::Forbid, terms)
            }
            Some(Decision { terms, .. }) => (DecisionKind::Reject, terms),
        };
        let [from, to] = [&source, &target].map(|term| term.lang().to_string());
        let [source, target] = [source, target].map(|term| term.text().to_owned());
        Ok(NewDecision { from, to, source, target, decision, instead_of: None, reviewer: None })
    }
}

#[derive(Serialize, ToSchema)]
pub struct Receipt {
    decision: DecisionKind,
    /// False for a `withdraw` that found nothing to take back.
    applied: bool,
    /// Posted in order, these bring back what stood before, which may be someone else's decision.
    undo: Vec<NewDecision>,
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
    let view = service.view();
    let (from, to) = (view.language_to_write(&new.from)?, view.held(&new.to)?);
    let (source, target) = (Term::new(from, &new.source)?, Term::new(&to, &new.target)?);
    let (decision, reviewer) = (new.decision, reviewer(new.reviewer)?);
    let corrected = new.instead_of.map(|text| Term::new(&to, text)).transpose()?;
    let corrected = corrected.filter(|term| decision == DecisionKind::Accept && *term != target);
    let record = move |writer: &mut Writer| {
        if decision == DecisionKind::Accept && writer.forbids(&target)? {
            let text = target.text();
            return Err(RefusalKind::Conflict
                .because(format!("the termbase forbids {text:?}; change its status first")));
        }
        reviewer.into_iter().for_each(|name| writer.set_reviewer(name));
        let touched = [&target].into_iter().chain(&corrected);
        let undo =
            touched.map(|term| NewDecision::restoring([source.clone(), term.clone()], writer));
        let undo = undo.collect::<Served<_>>()?;
        corrected.into_iter().try_for_each(|wrong| writer.reject(source.clone(), wrong))?;
        let applied = match decision {
            DecisionKind::Accept => writer.accept(source, target).map(|()| true),
            DecisionKind::Reject => writer.reject(source, target).map(|()| true),
            DecisionKind::Forbid => writer.forbid(source, target).map(|()| true),
            DecisionKind::Withdraw => writer.withdraw(source, target),
        }?;
        Ok(Receipt { decision, applied, undo })
    };
    drop(view);
    service.write(record).await.map(Json)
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
