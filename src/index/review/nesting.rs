//! How many stored terms each term is a part of. A domain's central terms are part of many.

use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::index::Pair;
use crate::term::words;

/// The most words of a term that is looked for in others.
const LONGEST_PART: usize = 4;
/// A sample of so many terms shows which are central, and bounds the time and the memory.
const MOST_TERMS: usize = 100_000;

#[derive(Default)]
pub(super) struct Nesting {
    /// The number of terms when these were counted.
    terms: usize,
    counts: FxHashMap<String, u32>,
}

impl Nesting {
    /// Counts the source language's terms again, if they have grown or shrunk by a tenth.
    pub fn update(&mut self, pair: &Pair, terms: usize) -> Result<()> {
        if terms.abs_diff(self.terms) * 10 <= self.terms {
            return Ok(());
        }
        let (source, mut counts) = (&pair.shared.source, FxHashMap::default());
        for id in source.page(0..MOST_TERMS)? {
            let text = source.lexicon.text(id)?.to_lowercase();
            let words = words::bare(&text);
            for length in 1..words.len().min(LONGEST_PART + 1) {
                words
                    .windows(length)
                    .for_each(|part| *counts.entry(part.join(" ")).or_default() += 1);
            }
        }
        *self = Nesting { terms, counts };
        Ok(())
    }

    pub fn of(&self, term: &str) -> u32 {
        self.counts.get(&words::bare(&term.to_lowercase()).join(" ")).copied().unwrap_or(0)
    }
}
