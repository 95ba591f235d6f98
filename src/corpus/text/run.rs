//! A run of words that may be a term.

use super::vocabulary::WordId;

/// Up to seven words' ids, without an allocation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Run([WordId; LONGEST], u8);

impl Run {
    pub fn new(words: &[WordId]) -> Run {
        Run(std::array::from_fn(|at| words.get(at).copied().unwrap_or(0)), words.len() as u8)
    }

    pub fn words(&self) -> &[WordId] {
        &self.0[..self.1.into()]
    }
}

/// The most words and marks in a term.
pub(crate) const LONGEST: usize = 7;
