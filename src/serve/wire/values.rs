//! Parameters whose bounds are both checked and specified.

use std::io;
use std::ops::Range;

use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use utoipa::openapi::{ObjectBuilder, RefOr, Schema, Type};
use utoipa::{IntoParams, PartialSchema, ToSchema};

use crate::index::Pair;
use crate::serve::http::refusal::{Refusal, RefusalKind, Served};

const MOST_ANSWER_BYTES: usize = 64 << 20;
const MOST_RESULTS: usize = 100;
/// Of a batch's queries or segments.
const MOST_ITEMS: usize = 1000;

/// How many results to give.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "usize")]
pub struct Count(pub usize);

impl Default for Count {
    fn default() -> Count {
        Count(Pair::DEFAULT_LIMIT)
    }
}

impl TryFrom<usize> for Count {
    type Error = String;

    fn try_from(count: usize) -> Result<Count, String> {
        match count {
            0..=MOST_RESULTS => Ok(Count(count)),
            _ => Err(format!("{count} is not from 0 to {MOST_RESULTS}")),
        }
    }
}

impl PartialSchema for Count {
    fn schema() -> RefOr<Schema> {
        let integer = ObjectBuilder::new()
            .schema_type(Type::Integer)
            .default(Some(Count::default().0.into()));
        integer.minimum(Some(0)).maximum(Some(MOST_RESULTS)).into()
    }
}

impl ToSchema for Count {}

/// Which part of a long list to give.
#[derive(Clone, Copy, Default, Deserialize, IntoParams)]
#[serde(default)]
#[into_params(parameter_in = Query)]
pub struct PageParameters {
    /// How many results to pass over.
    #[param(value_type = u64, maximum = 4294967295u32)]
    offset: u32,
    /// The most results.
    k: Count,
}

impl PageParameters {
    pub fn positions(self) -> Range<usize> {
        let start = self.offset as usize;
        start..start.saturating_add(self.k.0)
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
