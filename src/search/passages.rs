//! Reranks a search's best matches by the vectors of their passages.

use std::sync::Arc;

use super::query::syntax::{self, Sign};
use crate::error::{Error, Result};
use crate::index::Pair;
use crate::math::Vector;
use crate::store::PassageTable;
use crate::term::limits;

/// What the best passage's cosine counts, where the best lexical score counts 1.
const COSINE_WEIGHT: f32 = 3.0;

/// Reranks the matches of any search engine by how near their passages are to the query.
///
/// [`Writer::set_passages`](crate::Writer::set_passages) stores the passages. A `Passages` is cheap
/// to clone.
///
/// ```no_run
/// let en_fr = termbridge::Index::open("words.tb")?.snapshot().pair("en", "fr")?;
/// let passages = termbridge::Passages::of(en_fr, "").expect("they were harvested");
/// let best_first = passages.rerank("blade pitch", [("page-7", 9.1), ("page-2", 8.4)])?;
/// # Ok::<(), termbridge::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Passages {
    pair: Pair,
    table: Arc<PassageTable>,
}

impl Passages {
    /// How many of a search's best matches are worth reranking. More gain next to nothing.
    pub const DEPTH: usize = 100;

    /// The passages of a collection in the pair's target language, if the index has any. A collection
    /// that was given no name is `""`.
    pub fn of(pair: Pair, collection: &str) -> Option<Passages> {
        Some(Passages { table: pair.passages(collection)?, pair })
    }

    /// Takes documents' ids with their scores, and returns them with new scores, best first.
    ///
    /// The scores may be on any scale that starts at zero. A document with no stored passage counts
    /// as being as near as the others are on average. The call runs the model once at most.
    pub fn rerank<I: AsRef<str>>(
        &self,
        query: &str,
        matches: impl IntoIterator<Item = (I, f32)>,
    ) -> Result<Vec<(I, f32)>> {
        self.reorder(self.encode(query)?.as_ref(), matches.into_iter().collect(), I::as_ref)
    }

    /// The vector of what the query asks for, without its signs and exclusions.
    pub(super) fn encode(&self, query: &str) -> Result<Option<Vector>> {
        limits::QUERY.check(query.len()).map_err(|error| error.within("the query"))?;
        let clauses =
            syntax::clauses(query).into_iter().filter(|clause| clause.sign != Sign::Minus);
        let wanted: Vec<&str> = clauses.map(|clause| &query[clause.range]).collect();
        if wanted.is_empty() || !self.pair.encodes() {
            return Ok(None);
        }
        Ok(self.pair.encode_parts(&[&wanted.join(" ")])?.remove(0))
    }

    pub(super) fn reorder<T>(
        &self,
        query: Option<&Vector>,
        mut matches: Vec<(T, f32)>,
        id: impl Fn(&T) -> &str,
    ) -> Result<Vec<(T, f32)>> {
        if let Some((bad, _)) = matches.iter().find(|(_, score)| !score.is_finite()) {
            return Err(Error::invalid(format!("the score of {:?} is not a number", id(bad))));
        }
        let nearness = |(found, _): &(T, f32)| match query {
            Some(query) => self.table.best_cosine(id(found), query.view()),
            None => Ok(None),
        };
        let cosines = matches.iter().map(nearness).collect::<Result<Vec<_>>>()?;
        let known = cosines.iter().flatten();
        let mean = known.clone().sum::<f32>() / known.count().max(1) as f32;
        let best = matches.iter().map(|&(_, score)| score).fold(f32::MIN_POSITIVE, f32::max);
        for ((_, score), cosine) in matches.iter_mut().zip(cosines) {
            *score = *score / best + COSINE_WEIGHT * cosine.unwrap_or(mean);
        }
        matches.sort_by(|a, b| b.1.total_cmp(&a.1));
        Ok(matches)
    }
}
