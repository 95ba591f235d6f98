//! What any request for a change may say: who makes it, against what, and whether it is a repeat.

use axum::extract::FromRequestParts;
use axum::http::header::IF_MATCH;
use axum::http::request::Parts;
use axum::response::{AppendHeaders, IntoResponse, Response};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use utoipa::IntoParams;

use crate::error::Result;
use crate::index::Writer;
use crate::serve::http::extract::Parameters;
use crate::serve::http::refusal::{Refusal, Served};
use crate::term::{digest, hexadecimal};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ChangeParameters {
    /// The name to record the change under.
    #[param(max_length = 200)]
    reviewer: Option<String>,
    /// What tells the request from any other, if it has an `Idempotency-Key`.
    #[serde(skip)]
    request: Option<String>,
}

impl<S: Sync> FromRequestParts<S> for ChangeParameters {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Served<Self> {
        let Parameters(ChangeParameters { reviewer, .. }) =
            Parameters::from_request_parts(parts, state).await?;
        let key = parts.headers.get("idempotency-key");
        let request = key.map(|key| format!("{} {} {key:?}", parts.method, parts.uri));
        Ok(ChangeParameters { reviewer, request })
    }
}

impl ChangeParameters {
    /// Makes the change that this request's `body` asks for, unless it has been made.
    pub fn apply<T: Serialize + DeserializeOwned>(
        self,
        writer: &mut Writer,
        body: &str,
        change: impl FnOnce(&mut Writer) -> Result<T>,
    ) -> Result<Applied<T>> {
        // Requests share a writer, so each sets the name, even to none.
        writer.reviewer = self.reviewer;
        let key = self.request.map(|request| hexadecimal(&digest((request, body))));
        writer.once(key, change).map(|(change, answer)| Applied { change, answer })
    }
}

/// The answer to a change, with the number that undoes it.
pub struct Applied<T> {
    /// `None` if nothing changed.
    pub change: Option<u64>,
    pub answer: T,
}

impl<T> Applied<T> {
    pub fn answer_with<U>(self, convert: impl FnOnce(T) -> Served<U>) -> Served<Applied<U>> {
        Ok(Applied { change: self.change, answer: convert(self.answer)? })
    }
}

impl<T: IntoResponse> IntoResponse for Applied<T> {
    fn into_response(self) -> Response {
        let number = self.change.map(|change| ("termbridge-change", change.to_string()));
        (AppendHeaders(number), self.answer).into_response()
    }
}

/// The versions that `If-Match` names, if the request has that header.
pub struct IfMatch(Option<Vec<String>>);

impl<S: Sync> FromRequestParts<S> for IfMatch {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Served<Self> {
        let lists = parts.headers.get_all(IF_MATCH).iter().map(|own| own.to_str().unwrap_or("?"));
        // A proxy that compresses an answer makes its tag weak, but the version is still the same.
        let version = |tag: &str| tag.trim().trim_start_matches("W/").trim_matches('"').to_owned();
        let versions = Vec::from_iter(lists.flat_map(|list| list.split(',')).map(version));
        Ok(IfMatch((!versions.is_empty()).then_some(versions)))
    }
}

impl IfMatch {
    pub fn allows(&self, version: &str) -> bool {
        self.0.as_ref().is_none_or(|all| all.iter().any(|own| own == "*" || own == version))
    }
}
