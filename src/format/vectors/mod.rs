//! Vectors that were made elsewhere, and the word lists that come with them.

#[cfg(feature = "shards")]
pub(crate) mod shard;
#[cfg(feature = "words")]
pub(crate) mod word_lists;
#[cfg(feature = "words")]
pub(crate) mod word_vectors;
