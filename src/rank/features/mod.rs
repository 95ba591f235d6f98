//! What is measured of a query and one candidate.

pub(super) mod analogy;
pub(super) mod catalogue;
pub(super) mod contrast;
mod cooccurrences;
pub(super) mod word_overlap;
