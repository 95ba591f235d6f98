//! Why a request was not answered, as the caller is told.

use axum::Json;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use utoipa::ToSchema;

use crate::error::{Error, ErrorKind};

pub type Served<T> = Result<T, Refusal>;

/// What went wrong, for code that must react.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum RefusalKind {
    InvalidInput,
    LimitExceeded,
    Unauthorized,
    Forbidden,
    ReadOnly,
    NotFound,
    UnknownLanguage,
    MethodNotAllowed,
    Timeout,
    Conflict,
    Stale,
    BodyTooLarge,
    UnsupportedMediaType,
    Internal,
    Busy,
}

impl RefusalKind {
    fn status(self) -> StatusCode {
        match self {
            RefusalKind::InvalidInput | RefusalKind::LimitExceeded => StatusCode::BAD_REQUEST,
            RefusalKind::Unauthorized => StatusCode::UNAUTHORIZED,
            RefusalKind::Forbidden | RefusalKind::ReadOnly => StatusCode::FORBIDDEN,
            RefusalKind::NotFound | RefusalKind::UnknownLanguage => StatusCode::NOT_FOUND,
            RefusalKind::MethodNotAllowed => StatusCode::METHOD_NOT_ALLOWED,
            RefusalKind::Timeout => StatusCode::REQUEST_TIMEOUT,
            RefusalKind::Conflict => StatusCode::CONFLICT,
            RefusalKind::Stale => StatusCode::PRECONDITION_FAILED,
            RefusalKind::BodyTooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            RefusalKind::UnsupportedMediaType => StatusCode::UNSUPPORTED_MEDIA_TYPE,
            RefusalKind::Internal => StatusCode::INTERNAL_SERVER_ERROR,
            RefusalKind::Busy => StatusCode::SERVICE_UNAVAILABLE,
        }
    }

    pub fn because(self, message: impl Into<String>) -> Refusal {
        Refusal { kind: self, message: message.into(), cause: None }
    }

    /// Refuses invalid input as this kind, and any other error as usual.
    pub fn for_invalid(self, error: Error) -> Refusal {
        match error.kind() {
            ErrorKind::InvalidInput => self.because(error.to_string()),
            _ => Refusal::from(error),
        }
    }
}

#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Refusal {
    kind: RefusalKind,
    /// The cause and what to do, for people.
    message: String,
    /// For the log alone, since it may name the server's files.
    #[serde(skip)]
    cause: Option<String>,
}

/// The body of every answer that is not a success.
#[derive(Serialize, ToSchema)]
pub struct RefusalBody {
    error: Refusal,
}

impl Refusal {
    pub fn internal(cause: impl ToString) -> Refusal {
        let refusal = RefusalKind::Internal.because("the server failed; its log has the cause");
        Refusal { cause: Some(cause.to_string()), ..refusal }
    }

    pub fn overloaded() -> Refusal {
        RefusalKind::Busy.because("too many requests are waiting; try again shortly")
    }

    /// The text that the log gets.
    pub fn cause(&self) -> &str {
        self.cause.as_ref().unwrap_or(&self.message)
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Refusal {
        match error.kind() {
            ErrorKind::InvalidInput => RefusalKind::InvalidInput.because(error.to_string()),
            ErrorKind::LimitExceeded => RefusalKind::LimitExceeded.because(error.to_string()),
            ErrorKind::UnknownLanguage => RefusalKind::UnknownLanguage.because(error.to_string()),
            ErrorKind::Conflict => RefusalKind::Conflict.because(error.to_string()),
            ErrorKind::Locked => RefusalKind::Busy
                .because("another writer is changing the index; try again when it has finished"),
            _ => Refusal::internal(error),
        }
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let mut response =
            (self.kind.status(), Json(RefusalBody { error: self.clone() })).into_response();
        let advice = match self.kind {
            RefusalKind::Busy => Some((header::RETRY_AFTER, "1")),
            RefusalKind::Unauthorized => Some((header::WWW_AUTHENTICATE, "Bearer")),
            _ => None,
        };
        response
            .headers_mut()
            .extend(advice.map(|(name, text)| (name, HeaderValue::from_static(text))));
        response.extensions_mut().insert(self);
        response
    }
}
