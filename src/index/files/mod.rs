//! The calls that move terms between an index and files.

mod backup;
mod bases;
mod entries;
mod export;
mod guard;
mod import;
mod linked;
mod links;
mod reading;
mod removals;
mod revision;
#[cfg(feature = "shards")]
pub(super) mod shard;
pub(super) mod sheets;
