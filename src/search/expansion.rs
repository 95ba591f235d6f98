//! An expanded query, for any search engine.

use std::ops::Range;

use serde::Serialize;

use crate::term::Lang;

/// Why an [`Alternative`] is searched for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Basis {
    /// A person approved the translation, or it is in the same concept.
    Approved,
    /// The ranking suggests the translation.
    Suggested,
    /// The alternative is a compound word that contains a translation.
    Compound,
    /// The alternative translates each word of a quoted phrase. The words must stand close
    /// together, in any order.
    WordByWord,
    /// The alternative is the query's own text.
    Original,
    /// The alternative is the query's own text, with a typo mended.
    Corrected,
}

/// One way in which a document may say what a [`Span`] says.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Alternative {
    /// A word, or a phrase to match as one.
    pub text: String,
    /// The language of the text.
    pub lang: Lang,
    /// The confidence, from 0 to 1, that a document with this text says what the span says.
    pub weight: f32,
    /// Why the text is searched for.
    pub basis: Basis,
    /// For a harvested text, how rare it is: one document in 2 to this power has the text.
    #[serde(skip)]
    pub(super) rarity: Option<u8>,
}

/// A word of a query, or a run of words. Spans overlap.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Span {
    /// The text, as it was typed.
    pub text: String,
    /// Where the text is in the query, in bytes.
    #[cfg_attr(feature = "schema", schema(value_type = crate::term::ByteRange))]
    pub range: Range<usize>,
    /// What the span's score is multiplied by.
    pub boost: f32,
    /// Whether a document that has an alternative is left out.
    pub excluded: bool,
    /// The alternatives, heaviest first. An engine should score them together, as one term.
    pub alternatives: Vec<Alternative>,
}

/// A query as weighted alternatives.
///
/// A document's score is the sum over the spans that it matches. An expansion serialises to the
/// JSON that `termbridge expand --format jsonl` prints.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Expansion {
    /// The query, as it was given.
    pub query: String,
    /// The spans, in the order in which they start in the query.
    pub spans: Vec<Span>,
    /// For each word that a document must have, the positions of the spans that would do.
    pub required: Vec<Vec<usize>>,
    /// The words and phrases of a query that is in the documents' language already, and else none.
    /// Documents that have any come first, ranked as the host itself ranks them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub untranslated: Vec<String>,
}

/// The words that may come between those of a [`Basis::WordByWord`] alternative.
pub(super) const SLOP: u32 = 2;

/// The factor on the translations' scores when a query is already in the documents' language.
pub(super) const FALLBACK: f32 = 1e-3;

/// A span's score is multiplied by its heaviest weight to this power, so that a doubtful translation
/// still counts for a little.
pub(super) const SURENESS_POWER: f32 = 0.4;
