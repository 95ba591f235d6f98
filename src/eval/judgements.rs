//! Queries with the documents that they should find, and how well a search does.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::error::Result;

/// Searches are judged by their first ten documents.
const DEPTH: usize = 10;

/// Queries, each with the ids of its relevant documents.
///
/// ```
/// let judgements = termbridge::eval::Judgements::from_iter([("hub", "page-2")]);
/// let relevance = judgements.evaluate(|_query, _limit| Ok(vec![("page-7", 2.0), ("page-2", 1.0)]))?;
/// assert_eq!((relevance.mrr, relevance.recall), (0.5, 1.0));
/// # Ok::<(), termbridge::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Judgements(BTreeMap<String, BTreeSet<String>>);

/// How well a search did. Each measure looks at a query's first ten documents, and is averaged over
/// the queries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Relevance {
    /// The number of queries.
    pub queries: usize,
    /// The reciprocal of the first relevant document's rank.
    pub mrr: f64,
    /// The share of the relevant documents that were found.
    pub recall: f64,
    /// Normalised discounted cumulative gain, with every relevant document worth the same.
    pub ndcg: f64,
}

impl Judgements {
    /// Reads `query<TAB>document id` lines, with or without a header. A line whose third cell is
    /// `0` judges its document not relevant.
    #[cfg(feature = "formats")]
    pub fn read(input: impl Into<crate::Input>) -> Result<Judgements> {
        Ok(crate::format::read_judgements(&input.into())?.into_iter().collect())
    }

    /// Keeps the judgements of these queries alone.
    #[must_use]
    pub fn only<Q: AsRef<str>>(mut self, queries: &[Q]) -> Judgements {
        let wanted: BTreeSet<&str> = queries.iter().map(|query| query.as_ref().trim()).collect();
        self.0.retain(|query, _| wanted.contains(query.as_str()));
        self
    }

    /// Runs each query through `search`, and scores the results. `search` is given the query and
    /// the number of documents to return, and returns their ids and scores, best first.
    /// [`Judgements`] has an example.
    pub fn evaluate<I: AsRef<str>>(
        &self,
        mut search: impl FnMut(&str, usize) -> Result<Vec<(I, f32)>>,
    ) -> Result<Relevance> {
        let (queries, mut mrr, mut recall, mut ndcg) = (self.0.len(), 0.0, 0.0, 0.0);
        let gain = |rank: usize| (rank as f64 + 2.0).log2().recip();
        for (query, relevant) in &self.0 {
            let (found, mut unseen) = (search(query, DEPTH)?, relevant.clone());
            let is_new = |&rank: &usize| unseen.remove(found[rank].0.as_ref().trim());
            let ranks: Vec<usize> = (0..found.len().min(DEPTH)).filter(is_new).collect();
            let ideal: f64 = (0..relevant.len().min(DEPTH)).map(gain).sum();
            mrr += ranks.first().map_or(0.0, |&rank| (rank as f64 + 1.0).recip());
            recall += ranks.len() as f64 / relevant.len() as f64;
            ndcg += ranks.into_iter().map(gain).sum::<f64>() / ideal;
        }
        let [mrr, recall, ndcg] = [mrr, recall, ndcg].map(|sum| sum / queries.max(1) as f64);
        Ok(Relevance { queries, mrr, recall, ndcg })
    }
}

/// Collects `(query, document id)` pairs.
impl<Q: Into<String>, I: Into<String>> FromIterator<(Q, I)> for Judgements {
    fn from_iter<T: IntoIterator<Item = (Q, I)>>(pairs: T) -> Judgements {
        let mut judgements = Judgements::default();
        for (query, id) in pairs {
            judgements.0.entry(query.into()).or_default().insert(id.into());
        }
        judgements
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_measures_are_those_of_the_textbook() {
        let judgements = Judgements::from_iter([("a", "1"), ("a", "2"), ("a", "3"), ("b", "9")]);
        let found = ["0", "1", "1", "2"].map(|id| (id, 1.0));
        let Relevance { mrr, recall, ndcg, .. } =
            judgements.evaluate(|_, _| Ok(found.to_vec())).unwrap();
        assert_eq!((mrr, recall), (0.25, 1.0 / 3.0));
        assert!((ndcg - (0.63093 + 0.43068) / (1.0 + 0.63093 + 0.5) / 2.0).abs() < 1e-4);
    }
}
