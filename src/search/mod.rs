//! A query in one language to a weighted query in another, and that to a search engine's own.
//!
//! `query/` cuts a query into pieces, `propose/` finds each piece's candidates, and `weigh/`
//! measures and weighs them. An engine searches for the result, and `rerank/` orders its best matches.

mod assembly;
mod centres;
mod engines;
mod expander;
mod expansion;
pub(crate) mod features;
mod languages;
pub(crate) mod lookups;
mod negation;
mod options;
pub(crate) mod propose;
pub(crate) mod query;
pub(crate) mod rerank;
pub(crate) mod scoring;
#[cfg(feature = "tantivy-0-27")]
pub mod tantivy_0_27;
#[cfg(feature = "tantivy-0-27")]
pub(crate) mod vocabulary;
pub(crate) mod weigh;

#[cfg(feature = "hosts")]
pub(crate) use engines::opensearch::untranslated_body;
pub use expander::{Counted, Expander};
pub use expansion::{Alternative, Basis, Degradation, Expansion, Span};
pub use options::ExpandOptions;
#[cfg(feature = "onnx")]
pub use rerank::cross_encoder::CrossEncoder;
pub use rerank::passages::Passages;
pub use rerank::reranker::{Reranked, Reranker, Retrieved};
