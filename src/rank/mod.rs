//! Which target terms a phrase may translate to, and in what order. It reads tables, not files.

mod adapt;
mod answers;
mod explain;
mod features;
mod finalists;
#[cfg(feature = "fit")]
pub(crate) mod fit;
mod learned;
mod order;
mod phrase;
mod ranker;
mod ranking;
mod reranker;
mod setting;
mod shortlist;
#[cfg(test)]
mod tests;

pub(crate) use adapt::prepare::{Effort, prepare, verify};
pub use explain::{Explanation, Reason, WordMatch};
pub(crate) use features::catalogue::log_ratio;
#[cfg(feature = "fit")]
pub(crate) use learned::overlap::Overlap;
pub(crate) use order::{Ranked, Request};
pub(crate) use phrase::Phrase;
pub(crate) use ranker::Ranker;
pub use ranking::Ranking;
#[cfg(feature = "corpus")]
pub(crate) use reranker::softmax_with_none;
