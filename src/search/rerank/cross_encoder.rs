//! Reranks a search's best matches by a model that reads each together with the query.

use std::sync::Arc;

use super::reranker::{Reranked, Reranker, Retrieved};
use crate::encode::Model;
use crate::error::{Error, Result};
use crate::index::Threads;
use crate::math::logistic;
use crate::search::query::syntax;
use crate::term::{limits, words};

/// What one unit of the model's logit counts, where the best lexical score counts 1.
const LOGIT_WEIGHT: f32 = 0.1;
/// The model was trained on prose. It counts for less on texts of fewer words than this, such as
/// the names of products.
const PROSE: usize = 20;

/// Reranks the matches of any search engine by reading their text. It needs no harvest.
///
/// It gains most on prose, and takes a few tenths of a second for a query on a CPU. A
/// `CrossEncoder` is cheap to clone.
///
/// ```no_run
/// use termbridge::{CrossEncoder, Model, Reranker, Retrieved};
///
/// let reranker = CrossEncoder::new(Model::mmarco().cached()?)?;
/// let matches = [
///     Retrieved::new("page-7", 9.1).text("Les pales sont en fibre de verre."),
///     Retrieved::new("page-2", 8.4).text("Un moteur règle le pas de chaque pale."),
/// ];
/// let best_first = reranker.reorder("what turns the blades?", &matches)?;
/// # Ok::<(), termbridge::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct CrossEncoder {
    model: Model,
    depth: usize,
    threads: Threads,
}

impl CrossEncoder {
    /// How many of the best matches are read, unless [`with_depth`](Self::with_depth) says otherwise.
    pub const DEPTH: usize = 20;

    /// Takes [`Model::mmarco`], or a folder of it. This fails for a model that gives vectors.
    pub fn new(model: Model) -> Result<CrossEncoder> {
        if !model.reads_pairs() {
            return Err(Error::invalid("the model is no cross-encoder; use mmarco"));
        }
        Ok(CrossEncoder { model, depth: CrossEncoder::DEPTH, threads: Threads::default() })
    }

    /// Sets how many of the best matches are read. The time grows in step with it.
    pub fn with_depth(self, depth: usize) -> CrossEncoder {
        CrossEncoder { depth, ..self }
    }

    /// Reads a query's matches on this pool's threads, and not on the calling thread alone.
    pub fn thread_pool(self, pool: Arc<rayon::ThreadPool>) -> CrossEncoder {
        CrossEncoder { threads: Threads(Some(pool)), ..self }
    }

    /// Orders texts by the model's judgement alone, best first. It reads them all, whatever the depth.
    ///
    /// Where the engine's scores are at hand, [`reorder`](Reranker::reorder) ranks better.
    pub fn rerank<T: AsRef<str>>(&self, query: &str, texts: &[T]) -> Result<Vec<Reranked>> {
        limits::QUERY.check(query.len()).map_err(|error| error.within("the query"))?;
        let query = syntax::wanted_text(query);
        let texts = Vec::from_iter(texts.iter().map(|text| text.as_ref().trim()));
        let logits = self.threads.run_query(|| self.model.relevance(&query, &texts))?;
        Ok(Reranked::best_first(logits.into_iter().map(logistic)))
    }
}

impl Reranker for CrossEncoder {
    fn depth(&self) -> usize {
        self.depth
    }

    fn gains(&self, query: &str, matches: &[&Retrieved]) -> Result<Vec<f32>> {
        let texts: Vec<&str> = matches.iter().map(|found| found.text.trim()).collect();
        if !texts.is_empty() && texts.iter().all(|text| text.is_empty()) {
            return Err(Error::invalid(
                "the matches have no text to read; store their text fields",
            ));
        }
        let logits = self.threads.run_query(|| self.model.relevance(query, &texts))?;
        let length =
            |text: &&str| words::split(&text[..text.floor_char_boundary(1000)]).len().min(PROSE);
        let prose =
            texts.iter().map(length).sum::<usize>() as f32 / (PROSE * texts.len().max(1)) as f32;
        Ok(logits.iter().map(|logit| LOGIT_WEIGHT * prose * logit).collect())
    }
}
