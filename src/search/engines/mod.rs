//! An expansion in the query languages of engines that run elsewhere.
//!
//! None of them can pool the frequencies of alternatives, and some cannot weigh them. So `leaves.rs`
//! chooses what is sent, and `boosts.rs` makes up for the pooling as far as a boost can.

mod boosts;
mod formula;
mod leaves;
pub(super) mod opensearch;
mod query_strings;
