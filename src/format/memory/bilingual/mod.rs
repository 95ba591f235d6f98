//! Translated files as segments in their order. An import reads the same formats as terms, and
//! so leaves out drafts and long paragraphs, and joins a unit's segments.

mod gettext;
mod markup;
mod read;
mod segment;
mod table;

pub(crate) use read::read;
pub(crate) use segment::BilingualSegment;
