//! Languages, terms, concepts and match keys. No I/O.

mod concept;
mod entry;
mod field;
mod history;
mod identity;
pub(crate) mod key;
mod lang;
pub(crate) mod limits;
pub(crate) mod message;
mod record;
pub(crate) mod spelling;
mod status;
pub(crate) mod words;

pub(crate) use concept::Version;
pub use concept::{Concept, Term};
pub(crate) use entry::Entry;
pub use field::{Field, Role};
pub(crate) use history::comments::Comments;
pub use history::lines::Action;
pub(crate) use history::lines::{Heading, HistoryLine, Reminder, Step};
#[cfg(feature = "formats")]
pub(crate) use history::merge::Conflict;
pub use history::merge::Prefer;
pub(crate) use history::merge::merge;
pub(crate) use identity::{Identity, digest, handle, hexadecimal};
pub use key::Closeness;
pub use lang::Lang;
pub use record::{Decision, Verdict};
pub(crate) use record::{Harvested, Record};
pub(crate) use spelling::{Spelling, Unit};
pub use status::Status;

/// A part of a text, in bytes of UTF-8.
#[cfg(feature = "schema")]
#[derive(utoipa::ToSchema)]
#[expect(dead_code, reason = "it gives `Range<usize>` a schema")]
pub(crate) struct ByteRange {
    start: usize,
    end: usize,
}
