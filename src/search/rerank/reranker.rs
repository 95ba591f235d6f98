//! The trait of rerankers, and how their judgement joins an engine's scores.

use std::fmt::Debug;
use std::ops::Deref;

use serde::Serialize;

use crate::error::{Error, Result};
use crate::search::query::syntax;
use crate::term::limits;

/// A document that a search engine found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Retrieved {
    /// The id that the document's passages were stored under.
    pub id: String,
    /// The engine's score, on any scale that starts at zero.
    pub score: f32,
    /// The document's text, or as much of its start as is at hand.
    pub text: String,
}

impl Retrieved {
    /// Makes a match with no text, which is enough for [`Passages`](crate::Passages).
    pub fn new(id: impl Into<String>, score: f32) -> Retrieved {
        Retrieved { id: id.into(), score, text: String::new() }
    }

    /// Gives the match its text. Put a title first.
    #[must_use]
    pub fn text(self, text: impl Into<String>) -> Retrieved {
        Retrieved { text: text.into(), ..self }
    }
}

/// A document's place among those that were ordered by their texts, and its score.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Reranked {
    /// The document's position among those that were given.
    pub index: usize,
    /// From 0 to 1. It does not depend on the other documents.
    pub relevance_score: f32,
}

#[cfg(any(feature = "onnx", feature = "hosts"))]
impl Reranked {
    /// Documents with the same score keep their order.
    pub(crate) fn best_first(scores: impl IntoIterator<Item = f32>) -> Vec<Reranked> {
        let reranked = |(index, relevance_score)| Reranked { index, relevance_score };
        let mut all = Vec::from_iter(scores.into_iter().enumerate().map(reranked));
        all.sort_by(|a, b| b.relevance_score.total_cmp(&a.relevance_score));
        all
    }
}

/// Judges how well a search's best matches fit the query.
///
/// [`Passages`](crate::Passages) go by stored vectors, and a `CrossEncoder` reads the text.
///
/// ```
/// use termbridge::{Reranker, Result, Retrieved};
///
/// #[derive(Debug)]
/// struct InStock;
///
/// impl Reranker for InStock {
///     fn depth(&self) -> usize {
///         50
///     }
///
///     fn gains(&self, _query: &str, matches: &[&Retrieved]) -> Result<Vec<f32>> {
///         Ok(matches.iter().map(|found| if found.id == "oak-desk" { 0.5 } else { 0.0 }).collect())
///     }
/// }
///
/// let matches = [Retrieved::new("pine-desk", 9.1), Retrieved::new("oak-desk", 8.4)];
/// assert_eq!(InStock.reorder("desk", &matches)?[0].0, 1);
/// # Ok::<(), termbridge::Error>(())
/// ```
pub trait Reranker: Debug + Send + Sync {
    /// How many of the best matches to judge.
    fn depth(&self) -> usize;

    /// What each match's score gains, on a scale where the engine's best score is 1. The query comes
    /// without its syntax and its exclusions.
    fn gains(&self, query: &str, matches: &[&Retrieved]) -> Result<Vec<f32>>;

    /// Returns the position of each match and its new score, best first. The matches past the
    /// [depth](Self::depth) follow the others, in their old order.
    fn reorder(&self, query: &str, matches: &[Retrieved]) -> Result<Vec<(usize, f32)>> {
        reorder(&[self], query, matches)
    }
}

/// How many of the best matches some rerankers need.
#[cfg(feature = "tantivy-0-27")]
pub(crate) fn depth(rerankers: &[std::sync::Arc<dyn Reranker>]) -> usize {
    rerankers.iter().map(|reranker| reranker.depth()).max().unwrap_or(0)
}

/// Runs rerankers in turn. Their gains add up.
pub(crate) fn reorder<R: Reranker + ?Sized>(
    rerankers: &[impl Deref<Target = R>],
    query: &str,
    matches: &[Retrieved],
) -> Result<Vec<(usize, f32)>> {
    limits::QUERY.check(query.len()).map_err(|error| error.within("the query"))?;
    if let Some(bad) = matches.iter().find(|found| !found.score.is_finite()) {
        return Err(Error::invalid(format!("the score of {:?} is not a number", bad.id)));
    }
    let best = matches.iter().map(|found| found.score).fold(f32::MIN_POSITIVE, f32::max);
    let mut order = Vec::from_iter(matches.iter().map(|found| found.score / best).enumerate());
    let sort = |order: &mut [(usize, f32)]| order.sort_by(|a, b| b.1.total_cmp(&a.1));
    sort(&mut order);
    let wanted = syntax::wanted_text(query);
    for reranker in rerankers.iter().filter(|_| !wanted.is_empty()) {
        let judged = &mut order[..reranker.depth().min(matches.len())];
        let gains =
            reranker.gains(&wanted, &Vec::from_iter(judged.iter().map(|&(at, _)| &matches[at])))?;
        // No score falls, so that the matches which were not judged stay behind.
        let least = gains.iter().copied().fold(0.0, f32::min);
        judged.iter_mut().zip(gains).for_each(|((_, score), gain)| *score += gain - least);
        sort(judged);
    }
    Ok(order)
}
