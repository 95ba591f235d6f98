//! The vectors of one language's common words, which stand in for the model when a query comes.

use std::path::Path;

use crate::error::Result;
use crate::math::{Vector, VectorRef};
use crate::store::Lists;
use crate::store::file::kind::FileKind;
use crate::store::segment::vectors::{VectorTable, vector_key};
use crate::store::side_files::{PreparedEntry, SideFile};
use crate::term::Lang;

#[derive(Debug)]
pub(crate) struct PreparedTable {
    pub lang: Lang,
    /// Folded, and sorted by their bytes.
    words: Lists<u8>,
    vectors: VectorTable,
}

impl PreparedTable {
    /// `words` must be folded and sorted, and `vectors` are theirs.
    pub fn write(
        index: &Path,
        number: u64,
        lang: &Lang,
        (words, vectors): (&[&str], &[Option<Vector>]),
        dimensions: usize,
    ) -> Result<PreparedEntry> {
        let keys = Vec::from_iter(words.iter().map(|word| vector_key(lang, word)));
        let file = SideFile::write(index, FileKind::Prepared, number, |out| {
            Lists::write(out, "words", words.iter().map(|word| word.as_bytes()))?;
            VectorTable::write(out, lang.as_str(), &keys, vectors, dimensions)
        })?;
        Ok(PreparedEntry { lang: lang.clone(), file })
    }

    pub(super) fn open(index: &Path, entry: &PreparedEntry, dimensions: usize) -> Result<Self> {
        let file = entry.file.open(index, FileKind::Prepared)?;
        Ok(PreparedTable {
            lang: entry.lang.clone(),
            words: Lists::open(&file, "words")?,
            vectors: VectorTable::open(&file, entry.lang.as_str(), dimensions)?,
        })
    }

    /// The words that start so, in order, each with its row.
    pub fn starting_with<'a>(
        &'a self,
        start: &str,
    ) -> Result<impl Iterator<Item = Result<(usize, &'a str)>>> {
        let (mut first, mut end) = (0, self.words.len());
        while first < end {
            let middle = first.midpoint(end);
            if self.words.get(middle)? < start.as_bytes() {
                first = middle + 1;
            } else {
                end = middle;
            }
        }
        let words = (first..self.words.len()).map(|row| Ok((row, self.words.text(row)?)));
        Ok(words
            .take_while(move |word| word.as_ref().map_or(true, |word| word.1.starts_with(start))))
    }

    pub fn vector(&self, row: usize) -> Result<Option<VectorRef<'_>>> {
        self.vectors.get(row as u32)
    }
}
