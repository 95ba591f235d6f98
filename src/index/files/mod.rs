//! The calls that move terms between an index and files.

mod export;
mod guard;
mod import;
mod links;
mod marks;
pub(super) mod review_sheet;
mod revision;
#[cfg(feature = "shards")]
pub(super) mod shard;
