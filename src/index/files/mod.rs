//! The calls that move terms between an index and files.

mod export;
mod import;
pub(super) mod review_sheet;
#[cfg(feature = "shards")]
pub(super) mod shard;
