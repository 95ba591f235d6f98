//! Makes some terms the whole vocabulary of a host's collection.

use rustc_hash::FxHashSet;

use crate::error::Result;
use crate::index::write::pending::Replacement;
use crate::index::write::side_changes::TallyChange;
use crate::index::write::writer::Writer;
use crate::store::Collection;
use crate::term::{Harvested, Record, Term};

impl Writer {
    /// Makes these terms the vocabulary of a host's collection in one language, in place of what
    /// an earlier call gave. Only the new ones are encoded.
    ///
    /// Each term comes with the share of the documents that have it, since a common word is the
    /// likelier translation. The terms serve as candidates and are never exported. Blank and
    /// overlong terms are passed over.
    pub fn set_vocabulary<T: AsRef<str>>(
        &mut self,
        collection: &str,
        lang: impl AsRef<str>,
        terms: impl IntoIterator<Item = (T, f32)>,
    ) -> Result<()> {
        let collection = Collection::new(collection, lang)?;
        let held = self.vocabulary(&collection)?;
        self.put_vocabulary(&collection, held, terms)?;
        self.side.tallies.insert(collection, TallyChange { is_whole: true, ..Default::default() });
        Ok(())
    }

    /// Puts `terms` in the place of those that are `held`.
    pub(super) fn put_vocabulary<T: AsRef<str>>(
        &mut self,
        collection: &Collection,
        held: Vec<Harvested>,
        terms: impl IntoIterator<Item = (T, f32)>,
    ) -> Result<()> {
        let record = |(text, share): (T, f32)| harvested(collection, text.as_ref(), share);
        let records: Vec<Record> = terms.into_iter().filter_map(record).collect();
        let wanted: FxHashSet<_> = records.iter().map(Record::identity).collect();
        let gone = held.into_iter().map(Record::Harvested);
        let gone = gone.filter(|record| !wanted.contains(&record.identity()));
        let gone = gone.map(|record| Replacement::new(&self.commit, record));
        let gone = gone.collect::<Result<Vec<_>>>()?;
        self.put(records.into_iter().map(Ok))?;
        gone.into_iter().for_each(|change| self.pending.remove(change));
        self.serves_search = true;
        Ok(())
    }

    /// A collection's terms, as the next commit would have them. The call reads them all.
    pub(super) fn vocabulary(&self, collection: &Collection) -> Result<Vec<Harvested>> {
        let pending =
            self.pending.added().filter_map(|record| own(collection, record.into_owned()));
        let mut held = Vec::from_iter(pending);
        for used in self.commit.lexicon(&collection.lang)?.uses_since(0)? {
            if used.is_harvested() && !self.pending.removed.contains_key(&used.record) {
                held.extend(own(collection, self.commit.record(used.record)?));
            }
        }
        Ok(held)
    }
}

/// The record of a term that this share of the documents have. A blank or overlong text has none.
pub(super) fn harvested(collection: &Collection, text: &str, share: f32) -> Option<Record> {
    let term = Term::in_lang(collection.lang.clone(), text).ok()?;
    let rarity = (-share.log2()).round() as u8;
    Some(Record::Harvested(Harvested { collection: collection.name.clone(), term, rarity }))
}

/// The record as a term of this collection, if it is one.
fn own(collection: &Collection, record: Record) -> Option<Harvested> {
    let Record::Harvested(held) = record else { return None };
    (held.collection == collection.name && *held.term.lang() == collection.lang).then_some(held)
}
