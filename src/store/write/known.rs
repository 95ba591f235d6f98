//! Vectors that a commit need not encode.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::math::VectorRef;
use crate::store::segment::vectors::{VectorKey, VectorTable};
use crate::store::{BlockFile, Budget, Commit, Scratch, ScratchLists};

/// Stored vectors stay where they are, and others are copied in.
#[derive(Default)]
pub(crate) struct KnownVectors {
    /// Each phrase's table, or `COPIED`, and its row.
    places: FxHashMap<VectorKey, [u32; 2]>,
    tables: Vec<VectorTable>,
    /// A phrase that the encoder does not know has no values.
    values: ScratchLists<i8>,
    scales: Scratch<f32>,
}

const COPIED: u32 = u32::MAX;

impl KnownVectors {
    pub fn new(budget: &Budget) -> KnownVectors {
        let (values, scales) = (ScratchLists::new(budget), Scratch::new(budget));
        KnownVectors { values, scales, ..KnownVectors::default() }
    }

    pub fn insert(&mut self, key: VectorKey, vector: Option<VectorRef<'_>>) {
        self.places.insert(key, [COPIED, self.scales.len() as u32]);
        self.values.push(vector.map_or(&[], |vector| vector.values));
        self.scales.push(vector.map_or(0.0, |vector| vector.scale));
    }

    /// Takes the vectors of a commit's segments from `first` on.
    pub fn recall(&mut self, commit: &Commit, first: usize) {
        for segment in &commit.segments[first..] {
            self.recall_file(&segment.vectors, commit.settings().dimensions());
        }
    }

    pub(in crate::store) fn recall_file(&mut self, file: &Arc<BlockFile>, dimensions: usize) {
        let names = file.names().filter_map(|name| name.strip_suffix("/keys"));
        for table in names.filter_map(|name| VectorTable::open(file, name, dimensions).ok()) {
            let at = self.tables.len() as u32;
            let keys = (0..table.len()).filter_map(|row| Some((table.key(row).ok()?, [at, row])));
            self.places.extend(keys);
            self.tables.push(table);
        }
    }

    /// The outer `None` is a phrase to encode, also if its stored vector fails its checksum. The
    /// inner one is a phrase that the encoder does not know.
    pub fn get(&self, key: &VectorKey) -> Option<Option<VectorRef<'_>>> {
        match *self.places.get(key)? {
            [COPIED, row] => {
                let (values, scale) = (self.values.get(row as usize), self.scales[row as usize]);
                Some((!values.is_empty()).then_some(VectorRef { values, scale }))
            }
            [table, row] => self.tables[table as usize].get(row).ok(),
        }
    }
}
