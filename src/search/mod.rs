//! A query in one language to a weighted query in another, and that to a search engine's own.

mod alternatives;
mod expander;
mod expansion;
mod host_words;
mod language;
mod opensearch;
mod options;
mod passages;
mod pieces;
mod slips;
mod syntax;
#[cfg(feature = "tantivy-0-27")]
pub mod tantivy_0_27;
mod translation;
mod units;
mod vectors;
#[cfg(feature = "tantivy-0-27")]
pub(crate) mod vocabulary;

pub use expander::Expander;
pub use expansion::{Alternative, Basis, Expansion, Span};
pub use options::ExpandOptions;
pub use passages::Passages;
