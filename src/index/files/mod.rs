//! The calls that move terms between an index and files.

mod backup;
mod bases;
mod entries;
mod export;
mod guard;
mod import;
mod links;
mod reading;
mod revision;
#[cfg(feature = "shards")]
pub(super) mod shard;
pub(super) mod sheets;
