//! Changing an index: what is pending, and the commit that stores it.

mod concurrent;
pub(super) mod encoding;
mod merge_policy;
mod opening;
pub(super) mod options;
pub(super) mod passages;
pub(super) mod pending;
pub(super) mod repair;
pub(super) mod report;
mod segment_build;
pub(super) mod side_changes;
pub(super) mod writer;
