//! What a lookup returns.

use std::ops::Deref;
use std::sync::Arc;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use crate::rank::Explanation;
use crate::term::{Closeness, Concept, Lang, Status};

/// Who stands behind a [`Hit`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Origin {
    /// A person: the pair is in a glossary, or was accepted in a review.
    Approved,
    /// The ranking.
    Suggested,
}

/// One translation.
#[derive(Clone, Debug, PartialEq)]
pub struct Hit {
    pub(super) term: String,
    pub(super) lang: Lang,
    pub(super) score: f32,
    pub(super) confidence: f32,
    pub(super) status: Option<Status>,
    /// Only an approved hit has one.
    pub(super) matched: Option<(String, Closeness)>,
    pub(super) concept: Option<Arc<Concept>>,
    pub(super) explanation: Option<Box<Explanation>>,
}

impl Hit {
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

    /// The probability that the hit is right. It is low when the translation is not in the index,
    /// and near-duplicates share it.
    pub fn confidence(&self) -> f32 {
        self.confidence
    }

    /// Whether a person approved the pair.
    pub fn origin(&self) -> Origin {
        if self.matched.is_some() { Origin::Approved } else { Origin::Suggested }
    }

    /// The term's status in its concept. It is never [`Status::Forbidden`].
    pub fn status(&self) -> Option<Status> {
        self.status
    }

    /// For an approved hit, the stored term that the query was taken for, and how near it is.
    pub fn matched(&self) -> Option<(&str, Closeness)> {
        self.matched.as_ref().map(|(term, closeness)| (term.as_str(), *closeness))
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

impl Serialize for Hit {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("term", &self.term)?;
        map.serialize_entry("score", &self.score)?;
        map.serialize_entry("confidence", &self.confidence)?;
        map.serialize_entry("origin", &self.origin())?;
        map.serialize_entry("lang", &self.lang)?;
        self.status.iter().try_for_each(|status| map.serialize_entry("status", status))?;
        if let Some((matched, closeness)) = &self.matched {
            map.serialize_entry("matched", matched)?;
            map.serialize_entry("closeness", closeness)?;
            map.serialize_entry("inexact", &(*closeness > Closeness::Exact))?;
        }
        if let Some(concept) = &self.concept {
            concept.id().iter().try_for_each(|id| map.serialize_entry("concept", id))?;
            let definition = concept.definition(&self.lang);
            definition.iter().try_for_each(|text| map.serialize_entry("definition", text))?;
        }
        self.explanation.iter().try_for_each(|why| map.serialize_entry("explanation", why))?;
        map.end()
    }
}

/// A notice that the query is a term that the termbase forbids.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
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
/// It dereferences to a slice of [`Hit`]s, and serialises as `termbridge lookup --format jsonl` prints it.
#[derive(Clone, Debug, Default, Serialize)]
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
