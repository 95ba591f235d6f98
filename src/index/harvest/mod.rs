//! What an index keeps of a host's documents, and for the queries that search them.

#[cfg(feature = "tantivy-0-27")]
pub(super) mod census;
mod passages;
pub(super) mod prepared;
#[cfg(feature = "hosts")]
pub(super) mod update;
mod vocabulary;
