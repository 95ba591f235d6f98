//! Counting a host's words and titles in bounded memory.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::index::{Census, PassageSet, Writer, id_key};
use crate::store::{Collection, VectorKey};
use crate::term::{key, words};

/// The words, and the titles, that a harvest takes unless it is told otherwise.
pub(crate) const MOST_TERMS: usize = 200_000;
/// Longer tokens are addresses or encoded data.
const LONGEST_WORD: usize = 64;
const LONGEST_TITLE: usize = 200;
/// How many times as many texts are counted as will be kept.
const SLACK: usize = 4;

/// What a harvest has read of a host's documents, wherever those are kept.
pub(crate) struct HarvestCounts {
    collection: Collection,
    pub spellings: Commonest,
    pub titles: Commonest,
    ids: Vec<VectorKey>,
    pub passages: Option<PassageSet>,
}

impl HarvestCounts {
    pub fn new(collection: Collection, max_terms: usize) -> HarvestCounts {
        // A word may have several spellings.
        let spellings = Commonest::new(max_terms.max(MOST_TERMS).saturating_mul(2));
        let titles = Commonest::new(max_terms);
        HarvestCounts { collection, spellings, titles, ids: Vec::new(), passages: None }
    }

    /// Has passages stored if they are `wanted`, or if the collection has some to keep up to date.
    /// The documents' ids must be known.
    pub fn start_passages(&mut self, writer: &Writer, wanted: bool, is_whole: bool) -> Result<()> {
        if wanted || writer.has_passages(&self.collection) {
            self.passages = Some(writer.start_passages(&self.collection, is_whole)?);
        }
        Ok(())
    }

    /// Notes an id, so that an update will know the document.
    pub fn add_id(&mut self, id: &str) {
        self.ids.push(id_key(&self.collection, id));
    }

    /// Gives a writer the titles, the passages and the commonest of `words`, and returns the number
    /// of terms. Each word comes with the number of documents that have it, out of `documents`.
    pub fn store(
        mut self,
        words: impl IntoIterator<Item = (String, u64)>,
        documents: u64,
        may_wipe: bool,
        writer: &mut Writer,
    ) -> Result<usize> {
        let mut commonest = Commonest::new(self.titles.most);
        words.into_iter().for_each(|(word, count)| commonest.add(&word, count));
        let terms = BTreeMap::from_iter(self.titles.finish().into_iter().chain(commonest.finish()));
        let count = terms.len();
        writer.put_census(
            &self.collection,
            Census { terms, documents, ids: self.ids },
            may_wipe,
        )?;
        if let Some(passages) = self.passages {
            writer.side.put_passages(passages);
        }
        Ok(count)
    }
}

/// The commonest of a stream of texts. A full table forgets its rarer half, so the counts of rare
/// texts in a huge vocabulary are too low, and those of common texts are exact.
pub(crate) struct Commonest {
    counts: FxHashMap<String, u64>,
    most: usize,
}

impl Commonest {
    pub fn new(most: usize) -> Commonest {
        Commonest { counts: FxHashMap::default(), most }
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
    pub fn add_title(&mut self, text: &str, count: u64) {
        if text.contains(char::is_alphabetic) && text.chars().count() <= LONGEST_TITLE {
            self.add(&key::canonical(text), count);
        }
    }

    /// Takes out the texts with their counts, commonest first.
    pub fn finish(&mut self) -> Vec<(String, u64)> {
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
