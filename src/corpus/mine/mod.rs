//! Pairs of terms from parallel text.

mod confidence;
mod constraints;
pub(super) mod data_set;
mod features;
#[cfg(feature = "fit")]
mod fit;
mod headword;
pub(super) mod pairs;
mod shortlist;
mod similarity;
mod target_phrases;
pub(super) mod uses;
mod word_alignment;
