//! Adds some documents to a collection's vocabulary, at a cost in step with their size.

use std::collections::BTreeMap;
use std::ops::AddAssign;
use std::sync::Arc;

use super::census::{id_key, term_key};
use super::vocabulary::harvested;
use crate::error::Result;
use crate::index::write::writer::Writer;
use crate::store::{Collection, DocumentTotals, TallyRows, TallyTable, VectorKey};
use crate::term::Harvested;

/// A rarity is relative to the number of documents. So once that has grown by this share, every
/// term's rarity is worked out again, which costs a constant for each document that was added.
const SETTLED_GROWTH: f64 = 0.25;

/// How many of an update's documents have a term.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sightings {
    /// Those whose ids have not been counted before.
    pub new: u32,
    pub all: u32,
}

impl AddAssign for Sightings {
    fn add_assign(&mut self, more: Sightings) {
        *self = Sightings { new: self.new + more.new, all: self.all + more.all };
    }
}

/// An update that is under way. It changes nothing until the writer is given it.
pub(crate) struct VocabularyUpdate {
    collection: Collection,
    /// The tally's stored layers, oldest first, and the rows that the writer has on top of them.
    stored: Vec<Arc<TallyTable>>,
    pending: Option<Arc<TallyRows>>,
    /// What this update changes.
    own: TallyRows,
    /// The terms whose records are to be written, with their counts.
    touched: BTreeMap<String, u32>,
}

impl VocabularyUpdate {
    /// Counts a document, and returns whether its id is new. The words of a known id are not
    /// counted again, so that a product whose price changes hourly does not make its words common.
    pub fn admit(&mut self, id: &str) -> Result<bool> {
        let key = id_key(&self.collection, id);
        let is_new = self.count(key)?.is_none();
        if is_new {
            self.own.counts.insert(key, 1);
            self.own.totals.counted += 1;
        }
        Ok(is_new)
    }

    /// Counts a word under the letter case that the collection has. It becomes a term once as many
    /// documents have it as `least` and the last whole harvest ask for.
    pub fn add_word(&mut self, word: &str, sightings: Sightings, least: u32) -> Result<()> {
        let lower = word.to_lowercase();
        let mut letters = lower.chars();
        let title =
            letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
        let (mut spelling, mut most) = (word.to_owned(), 0);
        for case in [word.to_owned(), title, lower, word.to_uppercase()] {
            if let Some(count) = self.count_of(&case)?.filter(|&count| count > most) {
                (spelling, most) = (case, count);
            }
        }
        let count = self.raise(&spelling, sightings)?;
        if u64::from(count) >= self.own.totals.least.max(least.into()) {
            self.touched.insert(spelling, count);
        }
        Ok(())
    }

    /// Titles must come after the words. One that is a word too has been counted as that.
    pub fn add_title(&mut self, title: String, sightings: Sightings) -> Result<()> {
        if !self.touched.contains_key(&title) {
            let count = self.raise(&title, sightings)?;
            self.touched.insert(title, count);
        }
        Ok(())
    }

    /// Returns a term's new count. Known documents may have had the term before, so they only set a floor.
    fn raise(&mut self, term: &str, Sightings { new, all }: Sightings) -> Result<u32> {
        let before = self.count_of(term)?.unwrap_or(0);
        let count = before.saturating_add(new).max(all);
        if count != before {
            self.own.counts.insert(term_key(&self.collection, term), count);
        }
        Ok(count)
    }

    fn count_of(&self, term: &str) -> Result<Option<u32>> {
        self.count(term_key(&self.collection, term))
    }

    fn count(&self, key: VectorKey) -> Result<Option<u32>> {
        let unwritten = [Some(&self.own), self.pending.as_deref()].into_iter().flatten();
        if let Some(&count) = unwritten.filter_map(|rows| rows.counts.get(&key)).next() {
            return Ok(Some(count));
        }
        self.stored.iter().rev().find_map(|layer| layer.count(key).transpose()).transpose()
    }

    /// Has every term's record written again, for the new number of documents.
    fn settle(&mut self, held: Vec<Harvested>) -> Result<()> {
        for Harvested { term, .. } in held {
            let count = self.count_of(term.text())?.unwrap_or(1);
            self.touched.insert(term.text().to_owned(), count);
        }
        self.own.totals.settled = self.own.totals.counted;
        Ok(())
    }

    /// Stands in for the tally of a vocabulary that has none, from its rarities. The rarest term is
    /// taken to be in one document.
    fn estimate(&mut self, held: &[Harvested]) {
        let Some(rarest) = held.iter().map(|held| held.rarity.min(31)).max() else { return };
        self.own.totals.counted = 1 << rarest;
        for Harvested { term, rarity, .. } in held {
            let count = 1 << rarest.saturating_sub(*rarity);
            self.own.counts.insert(term_key(&self.collection, term.text()), count);
        }
    }
}

impl Writer {
    pub(crate) fn start_update(&self, collection: &Collection) -> Result<VocabularyUpdate> {
        let change = self.side.tallies.get(collection);
        let mut update = VocabularyUpdate {
            collection: collection.clone(),
            stored: self.commit.side.tallies.of(collection),
            pending: change.map(|change| change.rows.clone()),
            own: TallyRows::default(),
            touched: BTreeMap::new(),
        };
        if change.is_some_and(|change| change.is_whole) {
            update.stored.clear();
        }
        match (&update.pending, update.stored.last()) {
            (Some(pending), _) if pending.totals.counted > 0 => update.own.totals = pending.totals,
            (_, Some(newest)) => update.own.totals = newest.totals()?,
            _ => update.estimate(&self.vocabulary(collection)?),
        }
        Ok(update)
    }

    pub(crate) fn put_update(&mut self, mut update: VocabularyUpdate) -> Result<()> {
        let DocumentTotals { counted, settled, .. } = update.own.totals;
        if counted as f64 > settled as f64 * (1.0 + SETTLED_GROWTH) {
            update.settle(self.vocabulary(&update.collection)?)?;
        }
        let VocabularyUpdate { collection, own, touched, pending, .. } = update;
        let record = |(text, &count): (&String, &u32)| {
            harvested(&collection, text, count as f32 / counted as f32).map(Ok)
        };
        self.put(touched.iter().filter_map(record))?;
        // With this reference gone, the writer's rows are changed in place.
        drop(pending);
        if !own.counts.is_empty() {
            let rows = Arc::make_mut(&mut self.side.tallies.entry(collection).or_default().rows);
            rows.totals = own.totals;
            rows.counts.extend(own.counts);
        }
        self.serves_search = true;
        Ok(())
    }
}
