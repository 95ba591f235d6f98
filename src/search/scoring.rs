//! How every engine turns an expansion into scores.

use serde::{Deserialize, Serialize};

/// The words that may come between those of a phrase that was translated word by word.
pub(super) const SLOP: u32 = 2;

/// The factor on the translations' scores when a query is already in the documents' language.
pub(super) const FALLBACK: f32 = 1e-3;

/// The factor on the score of a document that says the opposite of a span.
pub(super) const DEMOTION: f32 = 0.1;

/// How [strong](strength) an alternative must be beside the strongest, to be worth highlighting.
#[cfg(feature = "tantivy-0-27")]
pub(super) const NOTABLE: f32 = 0.25;

/// About what an alternative's match adds to a score, before its IDF.
#[cfg(feature = "tantivy-0-27")]
pub(super) fn strength(boost: f32, weight: f32) -> f32 {
    boost * weight.sqrt()
}

/// BM25's IDF of a term that this share of the documents have.
pub(super) fn idf(share: f32) -> f32 {
    (1.0 + share.recip()).ln()
}

/// How weights and occurrences make a score: BM25 over a span's pooled alternatives. The numbers are
/// fitted together with the weights.
///
/// An alternative's *share* is its weight over the heaviest of its span. Most weights are small
/// probabilities, and a related word is still worth finding, so shares count by their powers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Scoring {
    /// The power of a share in the pooled document frequency.
    pub document_power: f32,
    /// The power of a share in the pooled term frequency.
    pub frequency_power: f32,
    /// The power of a share that bounds the score, however often the alternative is repeated.
    pub ceiling_power: f32,
    /// The power of the heaviest weight that a span's score is multiplied by.
    pub sureness_power: f32,
    /// BM25's `k1`, for words and for phrases.
    pub word_k1: f32,
    pub phrase_k1: f32,
    /// The log-odds of BM25's `b` for a query of one word, and how they fall with the log of the
    /// query's words. A short query is mostly after a document that says little else.
    pub b_log_odds: f32,
    pub b_slope: f32,
}

/// BM25's constants.
#[cfg(feature = "tantivy-0-27")]
#[derive(Clone, Copy, Debug)]
pub(crate) struct Saturation {
    pub k1: f32,
    pub b: f32,
}

#[cfg(feature = "tantivy-0-27")]
impl Scoring {
    /// A phrase seldom matches by chance, and a short field that has it is about that subject. So a
    /// phrase's `b` is as high as can be.
    pub fn saturation(&self, is_phrase: bool, query_words: f32) -> Saturation {
        if is_phrase {
            return Saturation { k1: self.phrase_k1, b: 1.0 };
        }
        Saturation {
            k1: self.word_k1,
            b: crate::math::logistic(self.b_log_odds - self.b_slope * query_words.ln()),
        }
    }
}
