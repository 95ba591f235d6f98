//! An expanded query, for any search engine.

use std::ops::Range;

use serde::Serialize;

use super::scoring::Scoring;
use crate::term::Lang;

/// Why an [`Alternative`] is searched for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Basis {
    /// A person approved the translation, or it is in the same concept.
    Approved,
    /// The model, the background or the ranking suggests the translation.
    Suggested,
    /// The alternative is a compound word that contains a translation.
    Compound,
    /// The alternative translates each word of a quoted phrase. The words must stand close
    /// together, in any order.
    WordByWord,
    /// The alternative is the query's own text.
    Original,
    /// The alternative is the query's own text, with a typo mended or its last word completed.
    Corrected,
    /// The alternative is the query's own text in another spelling, as `1 TB` is for `1tb`.
    Variant,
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
    /// The probability that the text is a right translation of the span.
    pub weight: f32,
    /// Why the text is searched for.
    pub basis: Basis,
    /// For a harvested text, how rare it is: one document in 2 to this power has the text.
    #[serde(skip)]
    pub(super) rarity: Option<u8>,
}

impl Alternative {
    /// The share of the documents that have the text, if a harvest counted them.
    pub(super) fn share(&self) -> Option<f32> {
        self.rarity.map(|halvings| 0.5f32.powi(halvings.into()))
    }

    pub(super) fn word_by_word(text: &str, lang: &Lang, weight: f32) -> Alternative {
        Alternative {
            text: text.to_owned(),
            lang: lang.clone(),
            weight,
            basis: Basis::WordByWord,
            rarity: None,
        }
    }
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
    /// Whether the span is unwanted. The expansion's `exclusions` say which documents are left out.
    pub excluded: bool,
    /// The alternatives, heaviest first. An engine should score them together, as one term.
    pub alternatives: Vec<Alternative>,
    /// Texts that say the opposite of the span. If the span is excluded, a document that has one
    /// stays. Otherwise, a document that has one and no alternative ranks below the others.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub opposites: Vec<Alternative>,
}

impl Span {
    /// Whether the span says what is not wanted.
    pub(super) fn is_negation(&self) -> bool {
        self.excluded || !self.opposites.is_empty()
    }
}

/// Tells that a query was expanded without the model, which was absent or failed.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Degradation {
    /// The words that the index does not know. Each is searched for as it is written, and as far as
    /// its spelling suggests a meaning.
    pub unknown: Vec<String>,
    /// Why the model did not serve. It may name files, so it is left out of the JSON.
    #[serde(skip)]
    pub cause: String,
}

/// What the harvests tell of the documents as a whole.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct DocumentProfile {
    pub lang: Lang,
    /// The distinct words of a document on average, or zero with no harvest.
    pub mean_words: f32,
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
    /// For each word that a document must have, the positions of the spans that would do. If a
    /// word has none, no document matches.
    pub required: Vec<Vec<usize>>,
    /// For each exclusion, what a document must have to be left out, in the form of `required`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub exclusions: Vec<Vec<Vec<usize>>>,
    /// The words past the first 64 that have no sign, which are not searched for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ignored: Vec<String>,
    /// The words and phrases of a query that is in the documents' language already, and else none.
    /// Documents that have any come first, ranked as the host itself ranks them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub untranslated: Vec<String>,
    /// Present if the model was needed, and was absent or failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub degraded: Option<Degradation>,
    #[serde(skip)]
    pub(super) documents: Option<DocumentProfile>,
    #[serde(skip)]
    pub(super) scoring: Scoring,
    /// The number of words that the query asks for.
    #[serde(skip)]
    pub(super) words: usize,
}

impl Expansion {
    /// The language of the documents. An expansion that was made by `default` has none.
    #[cfg(feature = "tantivy-0-27")]
    pub(crate) fn target(&self) -> Option<&Lang> {
        self.documents.as_ref().map(|documents| &documents.lang)
    }

    /// The least share of the documents that any alternative is known to have. It stands in for the
    /// share of a text that no harvest counted.
    pub(super) fn rarest(&self) -> f32 {
        let alternatives = self.spans.iter().flat_map(|span| &span.alternatives);
        alternatives.filter_map(Alternative::share).reduce(f32::min).unwrap_or(0.01)
    }

    /// The spans that add to a score, with their positions.
    pub(super) fn wanted_spans(&self) -> impl Iterator<Item = (usize, &Span)> {
        self.spans.iter().enumerate().filter(|(_, span)| !span.excluded)
    }
}
