//! Adds some documents to a collection's vocabulary, at a cost in step with their size.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::census::{id_key, term_key};
use super::vocabulary::{harvested, own};
use crate::error::Result;
use crate::index::write::side_changes::TallyChange;
use crate::index::write::writer::Writer;
use crate::store::{Collection, TallyTable, VectorKey};
use crate::term::{Harvested, key};

/// A rarity is relative to the number of documents. So once that has grown by this share, every
/// term's rarity is worked out again, which costs a constant for each document that was added.
const SETTLED_GROWTH: f64 = 0.25;

/// An update that is under way. It changes nothing until the writer is given it.
pub(crate) struct VocabularyUpdate {
    collection: Collection,
    /// The tally's stored layers, oldest first.
    stored: Vec<Arc<TallyTable>>,
    change: TallyChange,
    /// The terms that have a new count, in their stored spellings.
    touched: BTreeMap<String, u32>,
}

impl VocabularyUpdate {
    /// Counts a document, and returns whether its id is new. The words of a known id are not
    /// counted again, so that a product whose price changes hourly does not make its words common.
    pub fn admit(&mut self, id: &str) -> Result<bool> {
        let key = id_key(&self.collection, id);
        let is_new = self.count(key)?.is_none();
        if is_new {
            self.change.rows.counts.insert(key, 1);
            self.change.rows.totals.counted += 1;
        }
        Ok(is_new)
    }

    fn count(&self, key: VectorKey) -> Result<Option<u32>> {
        let mut count = self.change.rows.counts.get(&key).copied();
        for layer in self.stored.iter().rev() {
            if count.is_none() {
                count = layer.count(key)?;
            }
        }
        Ok(count)
    }

    /// Adds to the documents that have a term, and returns how many those now are.
    fn add(&mut self, text: String, documents: u64) -> Result<u32> {
        let key = term_key(&self.collection, &text);
        let before = self.count(key)?;
        let count = before.unwrap_or(0).saturating_add(documents as u32).max(1);
        if before != Some(count) {
            self.change.rows.counts.insert(key, count);
        }
        self.touched.insert(text, count);
        Ok(count)
    }

    /// Stands in for the tally of a vocabulary that has none, from its rarities. The rarest term is
    /// taken to be in one document.
    fn estimate(&mut self, held: &[Harvested]) {
        let Some(rarest) = held.iter().map(|held| held.rarity.min(31)).max() else { return };
        self.change.rows.totals.counted = 1 << rarest;
        for Harvested { term, rarity, .. } in held {
            let count = 1 << rarest.saturating_sub(*rarity);
            self.change.rows.counts.insert(term_key(&self.collection, term.text()), count);
        }
    }
}

impl Writer {
    pub(crate) fn start_update(&self, collection: &Collection) -> Result<VocabularyUpdate> {
        let mut stored = self.commit.side.tallies.of(collection);
        let mut change = self.side.tallies.get(collection).cloned().unwrap_or_default();
        if change.is_whole {
            stored.clear();
        } else if let (0, Some(newest)) = (change.rows.totals.counted, stored.last()) {
            change.rows.totals = newest.totals()?;
        }
        let (collection, touched) = (collection.clone(), BTreeMap::new());
        let mut update = VocabularyUpdate { collection, stored, change, touched };
        if update.change.rows.totals.counted == 0 {
            update.estimate(&self.vocabulary(&update.collection)?);
        }
        Ok(update)
    }

    /// Each word and title comes with the number of new documents that have it. A word becomes a
    /// term once `min_documents` have it.
    pub(crate) fn put_update(
        &mut self,
        mut update: VocabularyUpdate,
        [words, titles]: [Vec<(String, u64)>; 2],
        min_documents: u32,
    ) -> Result<()> {
        let collection = update.collection.clone();
        let mut pending = FxHashMap::<String, Vec<Harvested>>::default();
        for held in self.pending_vocabulary(&collection) {
            pending.entry(held.term.folded()).or_default().push(held);
        }
        for (word, documents) in words {
            let mut held = self.stored_spellings(&collection, &word)?;
            held.extend(pending.remove(&key::folded(&word, &collection.lang)).unwrap_or_default());
            let commonest = held.into_iter().min_by_key(|held| held.rarity);
            let text = commonest.as_ref().map_or(word, |held| held.term.text().to_owned());
            if update.add(text.clone(), documents)? < min_documents && commonest.is_none() {
                update.touched.remove(&text);
            }
        }
        for (title, documents) in titles {
            if !update.touched.contains_key(&title) {
                update.add(title, documents)?;
            }
        }

        let totals = update.change.rows.totals;
        if totals.counted as f64 > totals.settled as f64 * (1.0 + SETTLED_GROWTH) {
            for held in self.vocabulary(&collection)? {
                update.add(held.term.text().to_owned(), 0)?;
            }
            update.change.rows.totals.settled = totals.counted;
        }
        let record = |(text, &count): (&String, &u32)| {
            harvested(&collection, text, count as f32 / totals.counted as f32).map(Ok)
        };
        self.put(update.touched.iter().filter_map(record))?;
        if !update.change.rows.counts.is_empty() {
            self.side.tallies.insert(collection, update.change);
        }
        self.serves_search = true;
        Ok(())
    }

    /// The collection's committed terms that differ from a word in letter case alone.
    fn stored_spellings(&self, collection: &Collection, word: &str) -> Result<Vec<Harvested>> {
        let (lexicon, mut found) = (self.commit.lexicon(&collection.lang)?, Vec::new());
        for id in lexicon.records_with(word, |used| used.is_harvested())? {
            if !self.pending.removed.contains_key(&id) {
                found.extend(own(collection, self.commit.record(id)?));
            }
        }
        let folded = key::folded(word, &collection.lang);
        found.retain(|held| held.term.folded() == folded);
        Ok(found)
    }
}
