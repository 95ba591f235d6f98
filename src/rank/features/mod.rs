//! What is measured of a query and one candidate.

pub(super) mod catalogue;
pub(super) mod word_overlap;
