//! What becomes of concepts and decisions over time, and how two people's changes are joined.

pub(super) mod comments;
pub(super) mod lines;
pub(super) mod merge;
mod versions;
