//! Translating terms.

use std::sync::Arc;

use axum::extract::State;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::index::{Answer, Pair};
use crate::probability::Probability;
use crate::rank::Ranking;
use crate::serve::http::extract::{Parameters, Payload};
use crate::serve::http::refusal::Served;
use crate::serve::wire::values::{self, Count, JsonText};
use crate::serve::work::lane::Caller;
use crate::serve::work::live::CommitView;
use crate::serve::work::service::{Service, Workload};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct LookupParameters {
    /// The language of the term, as a tag such as `en` or `pt-BR`.
    from: String,
    /// The language of the hits.
    to: String,
    /// The term.
    q: String,
    /// The most hits.
    #[serde(default)]
    k: Count,
    /// Leaves out the hits that are less sure. At 0, only the suggestions for nonsense are left out.
    #[serde(default)]
    min_confidence: Probability,
    #[serde(default)]
    rank: Ranking,
    /// Keeps the hits whose concept is in this subject field.
    subject: Option<String>,
    /// Says why each suggestion was made.
    #[serde(default)]
    explain: bool,
}

impl LookupParameters {
    fn pair(&self, view: &CommitView) -> Served<Pair> {
        let pair = view.pair(&self.from, &self.to, self.subject.as_deref())?.pair.clone();
        let pair = pair.limit(self.k.0).ranking(self.rank).explain(self.explain);
        let least = self.min_confidence.0;
        Ok(if least > 0.0 { pair.min_confidence(least) } else { pair })
    }
}

/// Translate a term
#[utoipa::path(get, path = "/v1/lookup", tag = "lookup", params(LookupParameters),
    responses((status = OK, description = "The hits.", body = Answer)))]
pub async fn lookup(
    State(service): State<Arc<Service>>,
    Parameters(asked): Parameters<LookupParameters>,
) -> Served<JsonText> {
    // Finding a subject field reads every concept.
    let workload = if asked.subject.is_some() { Workload::Bulk } else { Workload::Stored };
    if asked.subject.is_none()
        && let Some(answer) = asked.pair(&service.view())?.lookup_without_ranking(&asked.q)?
    {
        return JsonText::of(&answer);
    }
    let stored = service.read(workload, move |view| {
        let pair = asked.pair(view)?;
        Ok(match pair.lookup_without_model(&asked.q)? {
            Some(answer) => Ok(JsonText::of(&answer)?),
            None => Err((pair, asked.q)),
        })
    });
    match stored.await? {
        Ok(answer) => Ok(answer),
        Err((pair, unseen)) => {
            service.read(Workload::Model, move |_| JsonText::of(&pair.lookup(&unseen)?)).await
        }
    }
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct LookupBatch {
    from: String,
    to: String,
    #[schema(max_items = 1000)]
    queries: Vec<String>,
    #[serde(default)]
    k: Count,
    #[serde(default)]
    min_confidence: Probability,
    #[serde(default)]
    rank: Ranking,
    subject: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct Answers {
    /// In the order of the queries.
    answers: Vec<Answer>,
}

/// Translate many terms
#[utoipa::path(post, path = "/v1/lookup", tag = "lookup", request_body = LookupBatch,
    responses((status = OK, description = "The hits for each term.", body = Answers)))]
pub async fn lookup_many(
    State(service): State<Arc<Service>>,
    Payload(batch): Payload<LookupBatch>,
) -> Served<JsonText> {
    let LookupBatch { from, to, queries, k, min_confidence, rank, subject } = batch;
    values::check_batch(&queries)?;
    let (q, explain) = (String::new(), false);
    let asked = LookupParameters { from, to, q, k, min_confidence, rank, subject, explain };
    let answer = move |view: &CommitView, caller: &Caller| {
        let pair = asked.pair(view)?;
        let answers = caller.in_steps(&queries, |step| pair.lookup_batch(step))?;
        JsonText::of(&Answers { answers })
    };
    service.read_long(Workload::Bulk, answer).await
}
