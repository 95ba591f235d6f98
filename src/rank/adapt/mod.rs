//! Learns a pair of languages from the index's own terms, by self-training.

mod assignment;
mod candidates;
mod decided;
pub(super) mod prepare;
mod refresh;
pub(super) mod self_training;
mod term_list;
