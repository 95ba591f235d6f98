//! Finds many phrases in a sentence at once.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::vocabulary::WordId;

/// A trie of phrases, each with the numbers that it was added under.
#[derive(Default)]
pub(crate) struct Phrases {
    /// The root is node 0.
    edges: FxHashMap<(u32, WordId), u32>,
    ends: FxHashMap<u32, Vec<usize>>,
}

impl Phrases {
    pub fn insert(&mut self, words: &[WordId], number: usize) {
        let mut node = 0;
        for &word in words {
            let new = self.edges.len() as u32 + 1;
            node = *self.edges.entry((node, word)).or_insert(new);
        }
        self.ends.entry(node).or_default().push(number);
    }

    /// The first occurrence of each phrase that the words have, by number.
    pub fn find(&self, words: &[WordId]) -> Vec<(usize, Range<usize>)> {
        let mut found = Vec::new();
        for start in 0..words.len() {
            let mut node = 0;
            for (last, &word) in words.iter().enumerate().skip(start) {
                let Some(&next) = self.edges.get(&(node, word)) else { break };
                node = next;
                let numbers = self.ends.get(&node).into_iter().flatten();
                found.extend(numbers.map(|&number| (number, start..last + 1)));
            }
        }
        found.sort_by_key(|&(number, _)| number);
        found.dedup_by_key(|&mut (number, _)| number);
        found
    }
}
