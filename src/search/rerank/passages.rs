//! Reranks a search's best matches by the vectors of their passages.

use std::sync::Arc;

use super::reranker::{Reranker, Retrieved};
use crate::error::{ErrorKind, Result};
use crate::index::Pair;
use crate::store::{PassageTable, vector_key};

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
    layers: Vec<Arc<PassageTable>>,
}

impl Passages {
    /// How many of a search's best matches are worth reranking. More gain next to nothing.
    pub const DEPTH: usize = 100;

    /// The passages of a collection in the pair's target language, if the index has any. A collection
    /// that was given no name is `""`.
    pub fn of(pair: Pair, collection: &str) -> Option<Passages> {
        let stored = &pair.shared.snapshot.commit.side.passages;
        let own = stored
            .collections()
            .find(|own| own.name == collection && pair.target().accepts(&own.lang))?;
        Some(Passages { layers: stored.of(own), pair })
    }

    /// Takes documents' ids with their scores, and returns them with new scores, best first.
    ///
    /// The scores may be on any scale that starts at zero. A document with no stored passage counts
    /// as being as near as the others are on average. The call runs the model once at most. If
    /// the model is absent or fails, the order stays as it was.
    pub fn rerank<I: AsRef<str>>(
        &self,
        query: &str,
        matches: impl IntoIterator<Item = (I, f32)>,
    ) -> Result<Vec<(I, f32)>> {
        let retrieved = |(id, score): (I, f32)| (Retrieved::new(id.as_ref(), score), Some(id));
        let (matches, mut ids): (Vec<_>, Vec<_>) = matches.into_iter().map(retrieved).unzip();
        let order = self.reorder(query, &matches)?;
        Ok(order.into_iter().filter_map(|(at, score)| Some((ids[at].take()?, score))).collect())
    }
}

impl Reranker for Passages {
    fn depth(&self) -> usize {
        Passages::DEPTH
    }

    fn gains(&self, query: &str, matches: &[&Retrieved]) -> Result<Vec<f32>> {
        let query = match self.pair.encodes().then(|| self.pair.encode_parts(&[query])) {
            Some(Ok(mut vectors)) => vectors.remove(0),
            Some(Err(error)) if error.kind() == ErrorKind::Cancelled => return Err(error),
            // The query's expansion tells of a model that is absent or fails.
            Some(Err(_)) | None => None,
        };
        let nearness = |found: &&Retrieved| match &query {
            Some(query) => {
                let id = vector_key(self.pair.target(), &found.id);
                PassageTable::best_cosine(&self.layers, id, query.view())
            }
            None => Ok(None),
        };
        let cosines = matches.iter().map(nearness).collect::<Result<Vec<_>>>()?;
        let known = cosines.iter().flatten();
        let mean = known.clone().sum::<f32>() / known.count().max(1) as f32;
        Ok(cosines.iter().map(|cosine| COSINE_WEIGHT * cosine.unwrap_or(mean)).collect())
    }
}
