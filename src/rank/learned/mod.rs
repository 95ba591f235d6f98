//! What is learned about a pair of languages, and the arithmetic on it.

mod adaptation;
pub(super) mod hubness;
pub(super) mod metric;
pub(super) mod overlap;
pub(super) mod prepared;
mod synonyms;
pub(super) mod units;
pub(super) mod word_space;
