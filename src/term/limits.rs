//! The sizes past which input is refused.

use crate::error::{Error, ErrorKind, Result};

/// A documented bound on input.
#[derive(Clone, Copy)]
pub(crate) struct Limit {
    name: &'static str,
    pub most: usize,
    spelt: &'static str,
}

pub(crate) const TERM: Limit = Limit { name: "term length", most: 2_000, spelt: "2,000 bytes" };
/// A lookup of any one of them goes through them all.
pub(crate) const SYNONYMS: Limit =
    Limit { name: "terms in a concept", most: 1_000, spelt: "1,000" };
pub(crate) const FIELDS: Limit =
    Limit { name: "fields in a concept", most: 10_000, spelt: "10,000" };
/// Of a concept or a decision as JSON. A line of a backup may hold two, and must be read again.
pub(crate) const RECORD: Limit = Limit { name: "concept size", most: 4 << 20, spelt: "4 MiB" };
#[cfg(feature = "formats")]
pub(crate) const COLUMNS: Limit = Limit { name: "columns", most: 4_096, spelt: "4,096" };
pub(crate) const REVIEWER: Limit =
    Limit { name: "name length", most: 200, spelt: "200 characters" };
pub(crate) const QUERY: Limit = Limit { name: "query length", most: 64 << 10, spelt: "64 KiB" };
pub(crate) const SEGMENT: Limit = Limit { name: "segment length", most: 64 << 10, spelt: "64 KiB" };
/// Each is sought in the whole translation.
pub(crate) const SEGMENT_TERMS: Limit =
    Limit { name: "different terms in a segment", most: 500, spelt: "500" };
/// Of the findings that follow the first of their segment. Each has the segment's text again.
pub(crate) const REPEATED: Limit =
    Limit { name: "repeated text", most: 256 << 20, spelt: "256 MiB" };
/// The words of a search query that are required or excluded, none of which may be left out.
pub(crate) const SIGNED_WORDS: Limit =
    Limit { name: "required and excluded words", most: 256, spelt: "256" };
#[cfg(feature = "formats")]
pub(crate) const LINE: Limit = Limit { name: "line length", most: 16 << 20, spelt: "16 MiB" };

#[cfg(feature = "formats")]
pub(crate) const NESTING: Limit = Limit { name: "nesting", most: 256, spelt: "256 levels" };
/// Of the markup that is held at once. The largest concept takes under half as many in TBX.
#[cfg(feature = "formats")]
pub(crate) const ENTRY_NODES: Limit =
    Limit { name: "elements and attributes in an entry", most: 1_000_000, spelt: "1,000,000" };
#[cfg(feature = "formats")]
pub(crate) const ENTRY_TEXT: Limit = Limit { name: "entry size", most: 32 << 20, spelt: "32 MiB" };
/// Of a document that is held whole, as RDF is. An element then takes up to 700 bytes.
#[cfg(feature = "formats")]
pub(crate) const DOCUMENT_NODES: Limit =
    Limit { name: "elements and attributes in a document", most: 2_000_000, spelt: "2,000,000" };
/// Every entry searches those of its ancestors.
#[cfg(feature = "formats")]
pub(crate) const ATTRIBUTES: Limit =
    Limit { name: "attributes of an element", most: 1_000, spelt: "1,000" };
/// Of a file of messages in JSON or `.properties`, which is held whole with its tree.
#[cfg(feature = "formats")]
pub(crate) const KEYED_FILE: Limit = Limit { name: "file size", most: 64 << 20, spelt: "64 MiB" };
/// What one archive, or one file's entities and repeats, may grow to.
#[cfg(feature = "formats")]
pub(crate) const UNPACKED: Limit =
    Limit { name: "unpacked size", most: 256 << 20, spelt: "256 MiB" };

impl Limit {
    pub fn check(self, size: usize) -> Result<()> {
        if size > self.most { Err(self.exceeded()) } else { Ok(()) }
    }

    pub fn exceeded(self) -> Error {
        let Limit { name, spelt, .. } = self;
        let message = format!("past the {name} limit of {spelt}; shorten or split it");
        Error::new(ErrorKind::LimitExceeded, message)
    }
}
