//! Translated files as segments in their order. An import reads some of the same formats as terms,
//! and so leaves out drafts and long paragraphs, and joins a unit's segments.

mod gettext;
mod markup;
mod paired;
mod qt;
mod read;
mod segment;
mod table;
mod xcstrings;

pub(crate) use read::read;
#[cfg(feature = "corpus")]
pub(super) use read::{is_catalogue, is_keyed};
pub(crate) use segment::BilingualSegment;
