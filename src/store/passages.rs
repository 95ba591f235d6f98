//! The vectors of the passages of one collection's documents.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::file::kind::FileKind;
use super::segment::vectors::{VectorKey, VectorTable, vector_key};
use crate::error::Result;
use crate::math::{Vector, VectorRef};
use crate::store::{Array, BlockFile, BlockWriter, PassageEntry};
use crate::term::Lang;

/// `None` is a passage that has no vector.
pub(crate) type PassageVectors = FxHashMap<VectorKey, Option<Vector>>;

impl PassageEntry {
    fn open(&self, index: &Path) -> Result<Arc<BlockFile>> {
        BlockFile::open(FileKind::Passages.path(index, self.number), Some(self.seal))
    }

    pub(super) fn verify(&self, index: &Path) -> Result<()> {
        self.open(index)?.verify_all()
    }
}

/// Documents go by the host's own ids, which its merges and deletions leave as they are.
#[derive(Debug)]
pub(crate) struct PassageTable {
    lang: Lang,
    /// The hash of each document's id, sorted.
    ids: Array<VectorKey>,
    /// Each document's first row of vectors, and the end.
    starts: Array<u32>,
    vectors: VectorTable,
}

impl PassageTable {
    /// `documents` has the keys of each id's passages, and `vectors` those passages' vectors.
    pub fn write(
        index: &Path,
        number: u64,
        (collection, lang): (&str, &Lang),
        documents: &BTreeMap<VectorKey, Vec<VectorKey>>,
        vectors: &PassageVectors,
        dimensions: usize,
    ) -> Result<PassageEntry> {
        let (mut starts, mut keys) = (vec![0], Vec::<VectorKey>::new());
        for passages in documents.values() {
            keys.extend(passages);
            starts.push(keys.len() as u32);
        }
        let rows: Vec<_> = keys.iter().map(|key| vectors.get(key).cloned().flatten()).collect();
        let mut out = BlockWriter::create(FileKind::Passages.path(index, number))?;
        out.section("ids", &documents.keys().copied().collect::<Vec<_>>())?;
        out.section("starts", &starts)?;
        VectorTable::write(&mut out, lang.as_str(), &keys, &rows, dimensions)?;
        let (collection, lang) = (collection.to_owned(), lang.clone());
        Ok(PassageEntry { collection, lang, number, seal: out.finish()? })
    }

    pub(super) fn open(index: &Path, entry: &PassageEntry, dimensions: usize) -> Result<Self> {
        let file = entry.open(index)?;
        Ok(PassageTable {
            lang: entry.lang.clone(),
            ids: Array::open(&file, "ids")?,
            starts: Array::open(&file, "starts")?,
            vectors: VectorTable::open(&file, entry.lang.as_str(), dimensions)?,
        })
    }

    /// The cosine of the document's nearest passage, or `None` if it has no passage.
    pub fn best_cosine(&self, id: &str, query: VectorRef<'_>) -> Result<Option<f32>> {
        let Some(at) = self.ids.equal_range(vector_key(&self.lang, id), |key| key)?.next() else {
            return Ok(None);
        };
        let (rows, mut best) = (self.starts.slice(at..at + 2)?, None);
        for row in rows[0]..rows[1] {
            let Some(passage) = self.vectors.get(row)? else { continue };
            let cosine = query.dot(passage);
            best = Some(cosine.max(best.unwrap_or(cosine)));
        }
        Ok(best)
    }

    /// Copies out the vectors that pass their checksums, for a harvest that need not encode them again.
    pub fn recall(&self) -> PassageVectors {
        let copy = |row| {
            let vector = self.vectors.get(row).ok()?.map(VectorRef::to_owned);
            Some((self.vectors.key(row).ok()?, vector))
        };
        (0..self.vectors.len()).filter_map(copy).collect()
    }
}
