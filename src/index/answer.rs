//! What a lookup returns.

use std::ops::Deref;
use std::sync::Arc;

use serde::Serialize;

use crate::rank::Explanation;
use crate::term::{Closeness, Concept, Lang, Status};

/// Who stands behind a [`Hit`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Origin {
    /// A person: the pair is in a glossary, or was accepted in a review.
    Approved,
    /// The ranking.
    Suggested,
}

/// One translation.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Hit {
    pub(super) term: String,
    /// The ranking's own measure for a suggestion, and 1 for an approved hit.
    pub(super) score: f32,
    /// The probability that the hit is right.
    pub(super) confidence: f32,
    origin: Origin,
    pub(super) lang: Lang,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) status: Option<Status>,
    /// For an approved hit, the stored term that the query was taken for.
    #[serde(skip_serializing_if = "Option::is_none")]
    matched: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    closeness: Option<Closeness>,
    #[serde(skip_serializing_if = "Option::is_none")]
    inexact: Option<bool>,
    /// The id that the termbase gives the hit's concept.
    #[serde(rename = "concept", skip_serializing_if = "Option::is_none")]
    concept_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    definition: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) explanation: Option<Box<Explanation>>,
    #[serde(skip)]
    concept: Option<Arc<Concept>>,
}

impl Hit {
    /// A suggestion that is not scored yet.
    pub(super) fn new(
        term: &str,
        lang: &Lang,
        status: Option<Status>,
        concept: Option<Arc<Concept>>,
    ) -> Hit {
        Hit {
            term: term.to_owned(),
            score: 0.0,
            confidence: 0.0,
            origin: Origin::Suggested,
            lang: lang.clone(),
            status,
            matched: None,
            closeness: None,
            inexact: None,
            concept_id: concept.as_ref().and_then(|own| own.id.clone()),
            definition: concept.as_ref().and_then(|own| own.definition(lang)).map(str::to_owned),
            explanation: None,
            concept,
        }
    }

    /// Makes the hit an approved translation of the stored term that the query matched.
    pub(super) fn approved(self, matched: &str, closeness: Closeness, confidence: f32) -> Hit {
        let (matched, inexact) = (Some(matched.to_owned()), Some(closeness > Closeness::Exact));
        let (origin, closeness) = (Origin::Approved, Some(closeness));
        Hit { score: 1.0, confidence, origin, matched, closeness, inexact, ..self }
    }

    /// Makes the hit a suggestion, whatever it was.
    pub(super) fn suggested(self, score: f32, confidence: f32) -> Hit {
        let origin = Origin::Suggested;
        Hit { score, confidence, origin, matched: None, closeness: None, inexact: None, ..self }
    }

    /// The term, spelt as it was stored.
    pub fn term(&self) -> &str {
        &self.term
    }

    /// The tag that the term was stored under.
    pub fn lang(&self) -> &Lang {
        &self.lang
    }

    /// The [`Ranking`](crate::Ranking)'s own measure for a suggestion, and 1 for an approved hit.
    pub fn score(&self) -> f32 {
        self.score
    }

    /// The probability that the hit is right. Confidence is low when the translation is not in the
    /// index, and is shared among near-duplicates that are not of one concept.
    pub fn confidence(&self) -> f32 {
        self.confidence
    }

    /// Whether a person approved the pair.
    pub fn origin(&self) -> Origin {
        self.origin
    }

    /// The term's status in its concept, which is never [`Status::Forbidden`].
    pub fn status(&self) -> Option<Status> {
        self.status
    }

    /// For an approved hit, the stored term that the query was taken for, and how near the two are.
    pub fn matched(&self) -> Option<(&str, Closeness)> {
        self.matched.as_deref().zip(self.closeness)
    }

    /// The concept that approves the pair or, for a suggestion, the first that has the term.
    pub fn concept(&self) -> Option<&Concept> {
        self.concept.as_deref()
    }

    /// Why the term was suggested, if [`Pair::explain`](crate::Pair::explain) asked for that.
    pub fn explanation(&self) -> Option<&Explanation> {
        self.explanation.as_deref()
    }
}

/// A notice that the query is a term that the termbase forbids.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Forbidden {
    pub(super) term: String,
    pub(super) preferred: Option<String>,
}

impl Forbidden {
    /// The forbidden term, spelt as it was stored.
    pub fn term(&self) -> &str {
        &self.term
    }

    /// The term to use instead, in the query's language.
    pub fn preferred(&self) -> Option<&str> {
        self.preferred.as_deref()
    }
}

/// The hits for one query: approved translations, then suggestions, each best first.
///
/// An answer dereferences to a slice of [`Hit`]s, and serialises as a line of
/// `termbridge lookup --format jsonl`.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Answer {
    pub(super) query: String,
    pub(super) hits: Vec<Hit>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) forbidden: Vec<Forbidden>,
}

impl Answer {
    /// The query, as it was given.
    pub fn query(&self) -> &str {
        &self.query
    }

    /// A notice for each concept that forbids the query.
    pub fn forbidden(&self) -> &[Forbidden] {
        &self.forbidden
    }
}

/// Answers are equal if they say the same, to whatever queries.
impl PartialEq for Answer {
    fn eq(&self, other: &Answer) -> bool {
        (&self.hits, &self.forbidden) == (&other.hits, &other.forbidden)
    }
}

impl Deref for Answer {
    type Target = [Hit];

    fn deref(&self) -> &[Hit] {
        &self.hits
    }
}

impl IntoIterator for Answer {
    type Item = Hit;
    type IntoIter = std::vec::IntoIter<Hit>;

    fn into_iter(self) -> Self::IntoIter {
        self.hits.into_iter()
    }
}

impl<'a> IntoIterator for &'a Answer {
    type Item = &'a Hit;
    type IntoIter = std::slice::Iter<'a, Hit>;

    fn into_iter(self) -> Self::IntoIter {
        self.hits.iter()
    }
}
