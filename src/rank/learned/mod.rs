//! What is learned about a pair of languages, and the arithmetic on it.

mod adaptation;
pub(super) mod hubness;
pub(super) mod metric;
pub(super) mod units;
