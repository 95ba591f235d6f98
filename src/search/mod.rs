//! A query in one language to a weighted query in another, and that to a search engine's own.

mod expander;
mod expansion;
mod opensearch;
mod pieces;
mod syntax;
#[cfg(feature = "tantivy-0-27")]
pub mod tantivy_0_27;
mod weights;

pub use expander::Expander;
pub use expansion::{Alternative, Basis, Expansion, Span};
