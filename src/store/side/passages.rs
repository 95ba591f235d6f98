//! The vectors of the passages of one collection's documents.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::math::{Vector, VectorRef};
use crate::store::Array;
use crate::store::file::kind::FileKind;
use crate::store::segment::vectors::{VectorKey, VectorTable};
use crate::store::side_files::{Collection, LayerEntry, SideFile};

/// `None` is a passage that has no vector.
pub(crate) type PassageVectors = FxHashMap<VectorKey, Option<Vector>>;

/// A layer of a collection's passages, before it is written.
#[derive(Clone, Default)]
pub(crate) struct PassageRows {
    /// The keys of each document's passages, under the key of its id. A deleted document has none.
    pub documents: BTreeMap<VectorKey, Vec<VectorKey>>,
    pub vectors: PassageVectors,
}

impl PassageRows {
    pub fn write(
        &self,
        index: &Path,
        number: u64,
        collection: &Collection,
        dimensions: usize,
    ) -> Result<LayerEntry> {
        let (mut starts, mut keys) = (vec![0], Vec::<VectorKey>::new());
        for passages in self.documents.values() {
            keys.extend(passages);
            starts.push(keys.len() as u32);
        }
        let rows = Vec::from_iter(keys.iter().map(|key| self.vectors.get(key).cloned().flatten()));
        let file = SideFile::write(index, FileKind::Passages, number, |out| {
            out.section("ids", &Vec::from_iter(self.documents.keys().copied()))?;
            out.section("starts", &starts)?;
            VectorTable::write(out, collection.lang.as_str(), &keys, &rows, dimensions)
        })?;
        Ok(LayerEntry { collection: collection.clone(), file })
    }

    /// Takes the documents of an older layer, where this one has none of their ids.
    pub fn absorb(&mut self, older: &PassageTable) -> Result<()> {
        for (at, id) in older.ids.all()?.iter().enumerate() {
            if !self.documents.contains_key(id) {
                let mut keys = Vec::new();
                for row in older.rows(at)? {
                    let (key, vector) = older.copy(row)?;
                    keys.push(key);
                    self.vectors.insert(key, vector);
                }
                self.documents.insert(*id, keys);
            }
        }
        Ok(())
    }

    /// Takes the vectors of one stored document, or of all, so that they need not be encoded again.
    /// Those that fail their checksums are passed over.
    pub fn recall(&mut self, stored: &PassageTable, id: Option<VectorKey>) {
        let rows = match id {
            Some(id) => stored.rows_of(id).ok().flatten().unwrap_or_default(),
            None => 0..stored.vectors.len(),
        };
        self.vectors.extend(rows.filter_map(|row| stored.copy(row).ok()));
    }
}

/// Documents go by the host's own ids, which its merges and deletions leave as they are.
#[derive(Debug)]
pub(crate) struct PassageTable {
    /// The hash of each document's id, sorted.
    ids: Array<VectorKey>,
    /// Each document's first row of vectors, and the end.
    starts: Array<u32>,
    vectors: VectorTable,
}

impl PassageTable {
    pub(super) fn open(index: &Path, entry: &LayerEntry, dimensions: usize) -> Result<Self> {
        let file = entry.file.open(index, FileKind::Passages)?;
        Ok(PassageTable {
            ids: Array::open(&file, "ids")?,
            starts: Array::open(&file, "starts")?,
            vectors: VectorTable::open(&file, entry.collection.lang.as_str(), dimensions)?,
        })
    }

    /// The number of documents.
    pub fn len(&self) -> usize {
        self.ids.len()
    }

    /// The cosine of a document's nearest passage, or `None` if it has no passage.
    pub fn best_cosine(
        layers: &[Arc<PassageTable>],
        id: VectorKey,
        query: VectorRef<'_>,
    ) -> Result<Option<f32>> {
        for layer in layers.iter().rev() {
            if let Some(rows) = layer.rows_of(id)? {
                let passages =
                    rows.map(|row| layer.vectors.get(row)).collect::<Result<Vec<_>>>()?;
                return Ok(passages
                    .into_iter()
                    .flatten()
                    .map(|own| query.dot(own))
                    .reduce(f32::max));
            }
        }
        Ok(None)
    }

    fn rows_of(&self, id: VectorKey) -> Result<Option<Range<u32>>> {
        self.ids.equal_range(id, |key| key)?.next().map(|at| self.rows(at)).transpose()
    }

    fn rows(&self, document: usize) -> Result<Range<u32>> {
        Ok(self.starts.get(document)?..self.starts.get(document + 1)?)
    }

    fn copy(&self, row: u32) -> Result<(VectorKey, Option<Vector>)> {
        Ok((self.vectors.key(row)?, self.vectors.get(row)?.map(VectorRef::to_owned)))
    }
}
