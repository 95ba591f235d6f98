//! Cross-language search for a host that uses tantivy 0.27.
//!
//! A [`Parser`] takes the place of tantivy's `QueryParser`. A [`Harvest`] gives termbridge the
//! words of the host's documents, so that no glossary is needed. Nothing is indexed again.

mod harvest;
mod parser;
mod pattern;
mod pooled;

pub use harvest::Harvest;
pub use parser::Parser;

use crate::error::Error;

fn host_error(cause: impl std::fmt::Display) -> Error {
    Error::invalid(format!(
        "the host's tantivy index cannot be used: {cause}; check that tantivy 0.27 opens and searches it"
    ))
}
