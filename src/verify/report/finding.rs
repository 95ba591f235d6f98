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
    /// The segments translate a term that is not in the termbase in several ways.
    Varies,
}

#[cfg(feature = "formats")]
impl FindingKind {
    pub(super) fn title(self) -> &'static str {
        match self {
            FindingKind::Missing => "A term lacks its approved translation",
            FindingKind::Forbidden => "A forbidden term",
            FindingKind::Deprecated => "A deprecated term",
            FindingKind::Translated => "A name is not kept as it is",
            FindingKind::Inconsistent => "Another synonym than the usual one",
            FindingKind::Varies => "A term is translated in several ways",
        }
    }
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
            "missing, forbidden, deprecated, translated, inconsistent or varies",
        )
    }
}

/// One fault in one segment.
///
/// A finding serialises to the JSON that `termbridge verify --format jsonl` prints, which always has
/// every key but `counts`. It displays as a sentence for the translator.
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
    /// What the file calls the segment: its key, its id in XLIFF or TMX, or its context in PO or Qt.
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
    /// For a term that varies, its translations with the commonest first. The segment is then an
    /// example of the second.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub counts: Vec<TranslationCount>,
}

/// One of the ways in which a term is translated.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct TranslationCount {
    /// The translation, as it is most often written.
    pub translation: String,
    /// The number of different segments that translate the term so.
    pub segments: usize,
}

impl Finding {
    /// What is expected and what was found, as two cells of a table. A term that varies has each
    /// translation with its count.
    pub fn cells(&self) -> [String; 2] {
        let counted = |own: &TranslationCount| format!("{} ({})", own.translation, own.segments);
        match &self.counts[..] {
            [] => [self.expected.join(" | "), self.found.clone().unwrap_or_default()],
            [usual, others @ ..] => {
                [counted(usual), Vec::from_iter(others.iter().map(counted)).join(" | ")]
            }
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (term, expected) = (&self.term, self.expected.join("” or “"));
        let instead = self.found.as_ref().map_or(String::new(), |found| format!(", not “{found}”"));
        match self.kind {
            FindingKind::Missing => write!(f, "Translate “{term}” as “{expected}”{instead}."),
            FindingKind::Translated => write!(f, "Keep “{term}” as it is{instead}."),
            FindingKind::Inconsistent => {
                write!(f, "The usual word for “{term}” is “{expected}”{instead}.")
            }
            FindingKind::Varies => {
                write!(f, "“{term}” is translated as {}.", self.cells().join(" | "))
            }
            kind if expected.is_empty() => write!(f, "“{term}” is {kind}."),
            kind => write!(f, "“{term}” is {kind}. Write “{expected}”."),
        }
    }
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
    /// The segments that were skipped, as their file waives the check for them.
    pub waived: usize,
    /// The source terms that were checked. Each counts once in a segment.
    pub terms: usize,
    /// The findings that are left out, as a baseline accepts them.
    pub accepted: usize,
    /// The findings that a baseline accepts, and that are no longer there.
    pub lapsed: usize,
    /// The findings, in the order of their segments. Terms that vary come last, the worst first.
    pub findings: Vec<Finding>,
}
