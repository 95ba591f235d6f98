//! Files to records and back. `read.rs` and `write.rs` choose among the formats.

mod dictionary;
#[cfg(feature = "corpus")]
pub(crate) mod document;
mod exchange;
pub(crate) mod findings_sheet;
mod io;
mod judgements;
pub(crate) mod memory;
mod read;
mod termbase;
pub(crate) mod vectors;
mod write;

pub(crate) use dictionary::read::read_translations;
pub(crate) use exchange::backup::BackupLine;
pub(crate) use exchange::imported::{Imported, ImportedConcept};
pub(crate) use exchange::marks::{Mark, Review, Ruling, TypedDefinition};
pub use exchange::report::{ExportReport, ImportReport, Remark};
pub(crate) use io::bytes::Bytes;
pub use io::input::Input;
pub use io::output::Output;
#[cfg(any(feature = "corpus", feature = "words"))]
pub(crate) use io::output::require_vacant;
#[cfg(feature = "corpus")]
pub(crate) use io::text::is_among;
pub(crate) use io::text::{at_line, unquoted};
pub(crate) use judgements::read_judgements;
pub(crate) use read::{read_glossary, read_review, read_terms};
#[cfg(feature = "hosts")]
pub(crate) use termbase::jsonl::not_json;
pub(crate) use termbase::review_sheet::{ReviewRow, write_review, write_sheet};
#[cfg(feature = "hosts")]
pub(crate) use termbase::synonyms::stemmed_language;
pub(crate) use write::{Exported, export};
