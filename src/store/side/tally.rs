//! How many of a collection's documents have each term, and which ids have been counted.
//!
//! A record has only a term's coarse rarity. These exact counts let an update add to it.

use std::collections::BTreeMap;
use std::path::Path;

use bytemuck::{Pod, Zeroable};

use crate::error::Result;
use crate::store::file::kind::FileKind;
use crate::store::side_files::{Collection, LayerEntry, SideFile};
use crate::store::{Array, VectorKey};

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct DocumentTotals {
    /// The documents that have been counted, deleted ones too, since their words stay counted.
    pub counted: u64,
    /// What `counted` was when every term's rarity was last worked out.
    pub settled: u64,
    /// The fewest documents that the last whole harvest asked of a word.
    pub least: u64,
}

/// A layer of a tally, before it is written.
#[derive(Clone, Default)]
pub(crate) struct TallyRows {
    pub totals: DocumentTotals,
    pub counts: BTreeMap<VectorKey, u32>,
}

impl TallyRows {
    pub fn write(&self, index: &Path, number: u64, collection: &Collection) -> Result<LayerEntry> {
        let file = SideFile::write(index, FileKind::Tally, number, |out| {
            out.section("totals", &[self.totals])?;
            out.section("keys", &Vec::from_iter(self.counts.keys().copied()))?;
            out.section("counts", &Vec::from_iter(self.counts.values().copied()))
        })?;
        Ok(LayerEntry { collection: collection.clone(), file })
    }

    /// Takes the rows of an older layer, where this one has none of its own.
    pub fn absorb(&mut self, older: &TallyTable) -> Result<()> {
        for (&key, &count) in older.keys.all()?.iter().zip(older.counts.all()?) {
            self.counts.entry(key).or_insert(count);
        }
        Ok(())
    }
}

#[cfg_attr(not(feature = "hosts"), expect(dead_code, reason = "only an update reads the totals"))]
pub(crate) struct TallyTable {
    totals: Array<DocumentTotals>,
    /// Sorted.
    keys: Array<VectorKey>,
    counts: Array<u32>,
}

impl TallyTable {
    pub(super) fn open(index: &Path, entry: &LayerEntry) -> Result<TallyTable> {
        let file = entry.file.open(index, FileKind::Tally)?;
        Ok(TallyTable {
            totals: Array::open(&file, "totals")?,
            keys: Array::open(&file, "keys")?,
            counts: Array::open(&file, "counts")?,
        })
    }

    pub fn len(&self) -> usize {
        self.keys.len()
    }
}

#[cfg(feature = "hosts")]
impl TallyTable {
    pub fn totals(&self) -> Result<DocumentTotals> {
        self.totals.get(0)
    }

    pub fn count(&self, key: VectorKey) -> Result<Option<u32>> {
        let row = self.keys.equal_range(key, |key| key)?.next();
        row.map(|row| self.counts.get(row)).transpose()
    }
}
