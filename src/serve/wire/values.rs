//! Parameters whose bounds are both checked and specified.

use std::fmt::Display;
use std::io;

use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use utoipa::openapi::{ObjectBuilder, RefOr, Schema, Type};
use utoipa::{PartialSchema, ToSchema};

use crate::rank::Ranking;
use crate::serve::http::refusal::{Refusal, RefusalKind, Served};

const MOST_ANSWER_BYTES: usize = 64 << 20;
const MOST_RESULTS: u64 = 100;
const MOST_PASSED_OVER: u64 = 1_000_000_000;
/// Of a batch's queries or segments.
const MOST_ITEMS: usize = 1000;

/// How many results to give.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "u64")]
pub struct Count(pub usize);

impl Default for Count {
    fn default() -> Count {
        Count(10)
    }
}

impl TryFrom<u64> for Count {
    type Error = String;

    fn try_from(count: u64) -> Result<Count, String> {
        within(count, 0, MOST_RESULTS).map(|count| Count(count as usize))
    }
}

impl PartialSchema for Count {
    fn schema() -> RefOr<Schema> {
        let integer = ObjectBuilder::new().schema_type(Type::Integer).default(Some(10.into()));
        integer.minimum(Some(0)).maximum(Some(MOST_RESULTS)).into()
    }
}

impl ToSchema for Count {}

/// How many results to pass over.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(try_from = "u64")]
pub struct Offset(pub usize);

impl TryFrom<u64> for Offset {
    type Error = String;

    fn try_from(offset: u64) -> Result<Offset, String> {
        within(offset, 0, MOST_PASSED_OVER).map(|offset| Offset(offset as usize))
    }
}

impl PartialSchema for Offset {
    fn schema() -> RefOr<Schema> {
        let integer = ObjectBuilder::new().schema_type(Type::Integer);
        integer.minimum(Some(0)).maximum(Some(MOST_PASSED_OVER)).into()
    }
}

impl ToSchema for Offset {}

fn within<T: PartialOrd + Display>(value: T, least: T, most: T) -> Result<T, String> {
    match least <= value && value <= most {
        true => Ok(value),
        false => Err(format!("{value} is not from {least} to {most}")),
    }
}

/// How suggestions are ordered.
#[derive(Clone, Copy, Default, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum RankingName {
    #[default]
    Auto,
    Cosine,
    Csls,
    Isf,
}

impl RankingName {
    pub fn ranking(self) -> Ranking {
        match self {
            RankingName::Auto => Ranking::Auto,
            RankingName::Cosine => Ranking::Cosine,
            RankingName::Csls => Ranking::Csls,
            RankingName::Isf => Ranking::Isf,
        }
    }
}

pub fn check_batch<T>(items: &[T]) -> Served<()> {
    match items.len() {
        0..=MOST_ITEMS => Ok(()),
        _ => Err(RefusalKind::LimitExceeded.because("a batch holds at most 1,000 items; split it")),
    }
}

/// An answer that is already JSON, so that the worker does the serialising.
pub struct JsonText(pub Vec<u8>);

impl JsonText {
    pub fn of(value: &impl Serialize) -> Served<JsonText> {
        let mut text = JsonText(Vec::with_capacity(2048));
        match serde_json::to_writer(&mut text, value) {
            Ok(()) => Ok(text),
            Err(error) if error.is_io() => Err(RefusalKind::LimitExceeded
                .because("the answer would be over 64 MiB; ask for less at a time")),
            Err(error) => Err(Refusal::internal(error)),
        }
    }
}

/// Every hit repeats its definition, so a small request can ask for gigabytes.
impl io::Write for JsonText {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.0.len() + bytes.len() > MOST_ANSWER_BYTES {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl IntoResponse for JsonText {
    fn into_response(self) -> Response {
        ([(CONTENT_TYPE, "application/json")], self.0).into_response()
    }
}
