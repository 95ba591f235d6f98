//! Cross-language search for a host that uses tantivy 0.27.
//!
//! A [`Parser`] takes the place of tantivy's `QueryParser`. A [`Harvest`] gives termbridge the
//! words of the host's documents, so that no glossary is needed. Nothing is indexed again.
//! [`Rerank`] collects the best matches, and orders them by their passages or their text.

mod analysed;
#[cfg(feature = "fit")]
pub(crate) mod counts;
mod fields;
mod harvest;
mod max_score;
mod parser;
mod pattern;
mod pool;
mod query;
mod rerank;
pub(crate) mod texts;

use tantivy::TantivyDocument;
use tantivy::schema::{Field, FieldEntry, Schema, Value};

pub use harvest::Harvest;
pub use parser::Parser;
pub use rerank::Rerank;

use crate::error::{Error, Result};

pub(crate) fn host_error(cause: impl std::fmt::Display) -> Error {
    Error::invalid(format!(
        "the host's tantivy index cannot be used: {cause}; check that tantivy 0.27 opens and searches it"
    ))
}

/// A stored document's id, which may be a text or a number.
pub(crate) fn id_of(document: &TantivyDocument, field: Field) -> Option<String> {
    let id = document.get_first(field)?;
    let number = || id.as_u64().map(|id| id.to_string()).or(id.as_i64().map(|id| id.to_string()));
    id.as_str().map(str::to_owned).or_else(number)
}

/// Fails unless the field is one of this schema's stored ones.
pub(crate) fn require_stored(schema: &Schema, field: Field) -> Result<()> {
    require(schema, field, "a stored", FieldEntry::is_stored)
}

/// Fails unless the field is one of this schema's indexed text fields.
fn require_indexed_text(schema: &Schema, field: Field) -> Result<()> {
    require(schema, field, "an indexed text", |own| own.is_indexed() && own.field_type().is_str())
}

fn require(schema: &Schema, field: Field, kind: &str, fits: fn(&FieldEntry) -> bool) -> Result<()> {
    match schema.fields().find(|&(held, _)| held == field) {
        Some((_, entry)) if fits(entry) => Ok(()),
        Some((_, entry)) => Err(host_error(format_args!("{} is not {kind} field", entry.name()))),
        None => Err(host_error("a field is of another schema")),
    }
}

/// The stored text of some fields, each value on a line.
pub(crate) fn text_of(document: &TantivyDocument, fields: &[Field]) -> String {
    let values = fields.iter().flat_map(|&field| document.get_all(field));
    Vec::from_iter(values.filter_map(|value| value.as_str())).join("\n")
}
