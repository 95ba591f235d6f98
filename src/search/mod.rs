//! A query in one language to a weighted query in another, and that to a search engine's own.

mod expander;
mod expansion;
mod lookups;
mod opensearch;
mod options;
mod passages;
mod query;
#[cfg(feature = "tantivy-0-27")]
pub mod tantivy_0_27;
mod translate;
#[cfg(feature = "tantivy-0-27")]
pub(crate) mod vocabulary;

pub use expander::Expander;
pub use expansion::{Alternative, Basis, Expansion, Span};
pub use options::ExpandOptions;
pub use passages::Passages;
