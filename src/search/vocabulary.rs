//! Counting a host's words and titles in bounded memory.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::error::{Error, Result};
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

/// How a whole harvest is made, wherever the documents are kept.
pub(crate) struct HarvestSettings {
    pub collection: Collection,
    pub min_documents: u32,
    pub max_terms: usize,
    /// Whether the documents' ids and texts will be given.
    pub has_ids: bool,
    /// Whether to store passages, though the collection has none yet.
    pub passages: bool,
    pub replace: bool,
}

/// What a whole harvest has read.
pub(crate) struct HarvestCounts {
    settings: HarvestSettings,
    pub spellings: Commonest,
    pub titles: Commonest,
    ids: Vec<VectorKey>,
    pub passages: Option<PassageSet>,
}

impl HarvestCounts {
    pub fn new(settings: HarvestSettings, writer: &Writer) -> Result<HarvestCounts> {
        let HarvestSettings { collection, max_terms, has_ids, replace, .. } = &settings;
        // With no ids, stored passages stay as they are, unless their documents are being replaced.
        let has_outdated = writer.has_passages(collection) && (*has_ids || *replace);
        let passages =
            (settings.passages || has_outdated).then(|| writer.start_passages(collection));
        Ok(HarvestCounts {
            // A word may have several spellings.
            spellings: Commonest::new(MOST_TERMS.max(*max_terms).saturating_mul(2)),
            titles: Commonest::new(*max_terms),
            ids: Vec::new(),
            passages: passages.transpose()?,
            settings,
        })
    }

    /// Notes an id, so that an update will know the document.
    pub fn add_id(&mut self, id: &str) {
        self.ids.push(id_key(&self.settings.collection, id));
    }

    /// Gives a writer the titles, the passages and the commonest of `words`, and returns the number
    /// of terms. Each word comes with the number of documents that have it, out of `documents`.
    pub fn store(
        mut self,
        words: impl IntoIterator<Item = (String, u64)>,
        documents: u64,
        writer: &mut Writer,
    ) -> Result<usize> {
        let HarvestSettings { collection, min_documents, max_terms, has_ids, replace, .. } =
            self.settings;
        if has_ids && documents > 0 && self.ids.is_empty() {
            return Err(Error::invalid(
                "no document has an id; name a field that holds a text or a number",
            ));
        }
        let mut commonest = Commonest::new(max_terms);
        words.into_iter().for_each(|(word, count)| commonest.add(&word, count));
        let words = commonest.finish();
        let cut_off = words.last().filter(|_| words.len() == max_terms).map(|&(_, count)| count);
        let least = cut_off.unwrap_or(min_documents.into());
        let terms = BTreeMap::from_iter(self.titles.finish().into_iter().chain(words));
        let count = terms.len();
        writer.put_census(
            &collection,
            Census { terms, documents, least, ids: self.ids },
            replace,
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

/// A short value as a term, if it is worth harvesting whole.
pub(crate) fn as_title(text: &str) -> Option<String> {
    let is_short = text.contains(char::is_alphabetic) && text.chars().count() <= LONGEST_TITLE;
    is_short.then(|| key::canonical(text))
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
