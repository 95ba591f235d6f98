//! Pairs of terms from parallel text.

mod confidence;
mod constraints;
pub(super) mod data_set;
mod features;
#[cfg(feature = "fit")]
mod fit;
mod forms;
pub(super) mod pairs;
mod shortlist;
mod similarity;
mod target_phrases;
mod word_alignment;
