//! Pairs of terms from parallel text.

mod constraints;
pub(super) mod data_set;
mod forms;
pub(super) mod pairs;
mod similarity;
mod target_phrases;
mod word_alignment;
