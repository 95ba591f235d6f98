//! The tables of the files that belong to no segment.

pub(super) mod background;
pub(super) mod history;
pub(super) mod passages;
pub(super) mod prepared;
pub(super) mod tables;
pub(super) mod tally;
