//! A request's parameters and body as values, or else a fault that names what is wrong.

use axum::Json;
use axum::body::HttpBody;
use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::StatusCode;
use axum::http::request::Parts;
use serde::de::DeserializeOwned;

use super::connections::PATIENCE;
use super::refusal::{Refusal, RefusalKind, Served};

pub const MOST_BODY_BYTES: usize = 1 << 20;

/// The query string. A parameter that comes several times is a list.
pub struct Parameters<T>(pub T);

impl<T: DeserializeOwned, S: Sync> FromRequestParts<S> for Parameters<T> {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Served<Self> {
        let query = parts.uri.query().unwrap_or_default();
        // The parser would put replacement characters into the caller's text.
        if percent_encoding::percent_decode_str(query).decode_utf8().is_err() {
            return Err(RefusalKind::InvalidInput.because("the parameters are not UTF-8"));
        }
        let form = serde_html_form::Deserializer::from_bytes(query.as_bytes());
        let invalid =
            |error| RefusalKind::InvalidInput.because(format!("in the parameters: {error}"));
        serde_path_to_error::deserialize(form).map(Parameters).map_err(invalid)
    }
}

/// A body of JSON. It must be declared so, which no form on another site can do.
pub struct Payload<T>(pub T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequest<S> for Payload<T> {
    type Rejection = Refusal;

    async fn from_request(request: Request, state: &S) -> Served<Self> {
        let too_large = || RefusalKind::BodyTooLarge.because("the body is over 1 MiB; split it");
        if request.body().size_hint().lower() > MOST_BODY_BYTES as u64 {
            return Err(too_large());
        }
        let read = tokio::time::timeout(PATIENCE, Json::from_request(request, state)).await;
        match read.map_err(|_| RefusalKind::Timeout.because("the body came too slowly"))? {
            Ok(Json(value)) => Ok(Payload(value)),
            Err(rejection) => Err(match rejection.status() {
                StatusCode::PAYLOAD_TOO_LARGE => too_large(),
                StatusCode::UNSUPPORTED_MEDIA_TYPE => RefusalKind::UnsupportedMediaType
                    .because("the body must be JSON; send Content-Type: application/json"),
                _ => RefusalKind::InvalidInput.because(rejection.body_text()),
            }),
        }
    }
}
