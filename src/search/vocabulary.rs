//! Counting a host's words and titles in bounded memory.

use rustc_hash::FxHashMap;

use crate::term::{key, words};

/// The words, and the titles, that a harvest takes unless it is told otherwise.
pub(crate) const MOST_TERMS: usize = 200_000;
/// Longer tokens are addresses or encoded data.
const LONGEST_WORD: usize = 64;
const LONGEST_TITLE: usize = 200;
/// How many times as many texts are counted as will be kept.
const SLACK: usize = 4;

/// The commonest of a stream of texts. When it is full it forgets the rarer half, so the counts
/// of rare texts in a huge vocabulary are too low, and those of common ones are exact.
pub(crate) struct Commonest {
    counts: FxHashMap<String, u64>,
    most: usize,
}

impl Commonest {
    pub fn new(most: usize) -> Commonest {
        Commonest { counts: FxHashMap::default(), most }
    }

    /// Has room for several spellings of each of `most_terms` words.
    pub fn for_spellings(most_terms: usize) -> Commonest {
        Commonest::new(most_terms.max(MOST_TERMS).saturating_mul(2))
    }

    pub fn add(&mut self, text: &str, count: u64) {
        if let Some(held) = self.counts.get_mut(text) {
            *held += count;
            return;
        }
        let room = self.most.max(MOST_TERMS).saturating_mul(SLACK);
        if self.counts.len() >= room {
            self.counts = self.take(room / 2).into_iter().collect();
        }
        self.counts.insert(text.to_owned(), count);
    }

    /// Counts a short value whole.
    pub fn add_title(&mut self, text: &str) {
        if text.contains(char::is_alphabetic) && text.chars().count() <= LONGEST_TITLE {
            self.add(&key::canonical(text), 1);
        }
    }

    /// The texts with their counts, commonest first.
    pub fn finish(mut self) -> Vec<(String, u64)> {
        self.take(self.most)
    }

    fn take(&mut self, most: usize) -> Vec<(String, u64)> {
        let mut all: Vec<(String, u64)> = self.counts.drain().collect();
        all.sort_unstable_by(|a, b| (b.1, a.0.len(), &b.0).cmp(&(a.1, b.0.len(), &a.0)));
        all.truncate(most);
        all
    }
}

/// Whether a token is worth harvesting. Numbers and codes pass through a query as they are.
pub(crate) fn is_word(token: &str) -> bool {
    token.chars().count() <= LONGEST_WORD
        && !token.contains(|c: char| c.is_ascii_digit())
        && (token.chars().filter(|c| c.is_alphabetic()).count() > 1
            || token.contains(words::is_unspaced))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_huge_vocabulary_keeps_its_common_words_and_their_counts() {
        let mut counts = Commonest::new(2);
        for n in 0..MOST_TERMS * SLACK + 10_000 {
            counts.add(&n.to_string(), 1);
            counts.add(if n % 3 == 0 { "rarer" } else { "common" }, 1);
            assert!(counts.counts.len() <= MOST_TERMS * SLACK);
        }
        assert_eq!(counts.finish(), [("common".into(), 540_000), ("rarer".into(), 270_000)]);
    }
}
