//! A request's parameters and body as values, or else a fault that names what is wrong.

use std::time::Duration;

use axum::Json;
use axum::body::HttpBody;
use axum::extract::{DefaultBodyLimit, FromRequest, FromRequestParts, Request};
use axum::http::StatusCode;
use axum::http::request::Parts;
use serde::de::DeserializeOwned;
use tokio::sync::{Semaphore, SemaphorePermit};

use super::connections::PATIENCE;
use super::refusal::{Refusal, RefusalKind, Served};

const MOST_BODY_MIB: usize = 1;
const MOST_UPLOAD_MIB: usize = 32;
const UPLOAD_PATIENCE: Duration = Duration::from_secs(120);

/// Each upload is held in memory, so only a few are taken at once.
static UPLOADS: Semaphore = Semaphore::const_new(8);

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

    async fn from_request(request: Request, _: &S) -> Served<Self> {
        read_json(request, MOST_BODY_MIB, PATIENCE).await.map(Payload)
    }
}

/// A [`Payload`] that holds files. Keep its permit for as long as them.
pub struct Upload<T>(pub T, pub SemaphorePermit<'static>);

impl<T: DeserializeOwned, S: Send + Sync> FromRequest<S> for Upload<T> {
    type Rejection = Refusal;

    async fn from_request(request: Request, _: &S) -> Served<Self> {
        let permit = UPLOADS.try_acquire().map_err(|_| Refusal::overloaded())?;
        Ok(Upload(read_json(request, MOST_UPLOAD_MIB, UPLOAD_PATIENCE).await?, permit))
    }
}

async fn read_json<T: DeserializeOwned>(
    mut request: Request,
    most_mib: usize,
    patience: Duration,
) -> Served<T> {
    let too_large =
        || RefusalKind::BodyTooLarge.because(format!("the body is over {most_mib} MiB; split it"));
    if request.body().size_hint().lower() > (most_mib << 20) as u64 {
        return Err(too_large());
    }
    DefaultBodyLimit::max(most_mib << 20).apply(&mut request);
    let read = tokio::time::timeout(patience, Json::from_request(request, &())).await;
    match read.map_err(|_| RefusalKind::Timeout.because("the body came too slowly"))? {
        Ok(Json(value)) => Ok(value),
        Err(rejection) => Err(match rejection.status() {
            StatusCode::PAYLOAD_TOO_LARGE => too_large(),
            StatusCode::UNSUPPORTED_MEDIA_TYPE => RefusalKind::UnsupportedMediaType
                .because("the body must be JSON; send Content-Type: application/json"),
            _ => RefusalKind::InvalidInput.because(rejection.body_text()),
        }),
    }
}
