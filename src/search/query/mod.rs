//! A query's text, cut into what is looked up.

pub(super) mod codes;
pub(crate) mod pieces;
pub(crate) mod syntax;
pub(super) mod units;
