//! A query's text, cut into what is looked up.

pub(super) mod pieces;
pub(super) mod syntax;
pub(super) mod units;
