//! What a check of translations returns.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

/// How a translation departs from the termbase.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FindingKind {
    /// The source has a term, and the target has none of its approved translations.
    Missing,
    /// The target has a forbidden term.
    Forbidden,
    /// The target has a deprecated term.
    Deprecated,
    /// The source has a term that is not to be translated, and the target lacks that term.
    Translated,
    /// The target has an approved translation, but other segments use a synonym instead.
    Inconsistent,
}

impl fmt::Display for FindingKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl FromStr for FindingKind {
    type Err = Error;

    fn from_str(name: &str) -> Result<FindingKind> {
        crate::name::parse(
            name,
            "a kind of finding",
            "missing, forbidden, deprecated, translated or inconsistent",
        )
    }
}

/// One fault in one segment.
///
/// A finding serialises to the JSON that `termbridge verify --format jsonl` prints, which always has
/// every key.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Finding {
    /// The file's path as it was given, or `None` for segments in memory.
    pub file: Option<String>,
    /// The segment's place in its file or list, counted from 1. Untranslated segments count too.
    pub segment: usize,
    /// The line or row on which the segment starts.
    pub line: Option<u64>,
    /// What the file calls the segment: its id in XLIFF or TMX, or its context in PO.
    pub id: Option<String>,
    /// The kind of fault.
    pub kind: FindingKind,
    /// The term, spelt as it was stored: the target's if that is forbidden or deprecated, and else
    /// the source's.
    pub term: String,
    /// What the target should have, best first. Any one will do.
    pub expected: Vec<String>,
    /// What the target has instead, as it is written there. For a term that is missing or was
    /// translated this is a guess, which mostly takes a model.
    pub found: Option<String>,
    /// The segment's source, without a file's inline codes.
    pub source: String,
    /// The segment's translation.
    pub target: String,
}

/// The findings of a check, and how much was checked.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Verification {
    /// All segments, translated or not.
    pub segments: usize,
    /// The segments that were skipped, as their target is empty or a copy of the source, or as
    /// their file marks them fuzzy or not for translation.
    pub untranslated: usize,
    /// The source terms that were checked. Each counts once in a segment.
    pub terms: usize,
    /// The findings, in the order of their segments.
    pub findings: Vec<Finding>,
}
