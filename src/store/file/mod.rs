//! Checksummed files, and the typed tables that are mapped from them.

pub(super) mod blocks;
pub(super) mod disk;
#[cfg(test)]
pub(crate) mod fail_points;
pub(super) mod framing;
pub(super) mod kind;
pub(super) mod overlay;
pub(super) mod scratch;
pub(super) mod tables;
