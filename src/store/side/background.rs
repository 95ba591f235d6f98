//! The pairs of words that one dictionary or memory gives as background.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use crate::error::Result;
use crate::store::file::kind::FileKind;
use crate::store::segment::vectors::vector_key;
use crate::store::side_files::{BackgroundEntry, SideFile};
use crate::store::{Array, Lists};
use crate::term::Lang;

/// One translation of a word or a short phrase.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct SenseRow {
    /// The hash of the source's stemmed key, by which rows are sorted.
    pub stem: [u32; 2],
    /// Half of the hash of the source's folded key.
    pub form: u32,
    /// The translation's row among the texts.
    pub text: u32,
    /// The translation's share of all that translates the stem, and the stem's share in reverse.
    pub shares: [f32; 2],
}

/// The hash of a match key, which stands in for its text.
pub(crate) fn key_hash(lang: &Lang, key: &str) -> [u32; 2] {
    bytemuck::pod_read_unaligned(&vector_key(lang, key)[..8])
}

/// A background file's contents, before they are written.
#[derive(Default)]
pub(crate) struct BackgroundRows {
    pub texts: Vec<String>,
    /// The sorted rows from each language to each other.
    pub senses: BTreeMap<[Lang; 2], Vec<SenseRow>>,
}

impl BackgroundRows {
    pub fn write(&self, index: &Path, number: u64, name: &str) -> Result<BackgroundEntry> {
        let file = SideFile::write(index, FileKind::Background, number, |out| {
            Lists::write(out, "texts", self.texts.iter().map(String::as_bytes))?;
            self.senses
                .iter()
                .try_for_each(|(direction, rows)| out.section(section(direction), rows))
        })?;
        let directions = self.senses.keys().cloned().collect();
        Ok(BackgroundEntry { name: name.to_owned(), directions, file })
    }
}

fn section([from, to]: &[Lang; 2]) -> String {
    format!("{from}>{to}")
}

/// One direction of a background file.
#[derive(Debug)]
pub(crate) struct SenseTable {
    pub direction: [Lang; 2],
    rows: Array<SenseRow>,
    texts: Lists<u8>,
}

impl SenseTable {
    pub(super) fn open_all(index: &Path, entry: &BackgroundEntry) -> Result<Vec<Arc<SenseTable>>> {
        let file = entry.file.open(index, FileKind::Background)?;
        let open = |direction: &[Lang; 2]| {
            let (rows, texts) =
                (Array::open(&file, &section(direction))?, Lists::open(&file, "texts")?);
            Ok(Arc::new(SenseTable { direction: direction.clone(), rows, texts }))
        };
        entry.directions.iter().map(open).collect()
    }

    pub fn rows(&self, stem: [u32; 2]) -> Result<&[SenseRow]> {
        self.rows.slice(self.rows.equal_range(stem, |row| row.stem)?)
    }

    pub fn text(&self, row: &SenseRow) -> Result<&str> {
        self.texts.text(row.text as usize)
    }
}
