//! The commands that make and keep an index.

pub mod add;
pub mod build;
pub mod check;
pub mod compact;
pub mod export;
pub mod info;
pub mod remove;
pub mod shard;
