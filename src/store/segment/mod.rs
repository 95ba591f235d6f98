//! One immutable segment: its records and all that is derived from them.

pub(super) mod catalogue;
pub(super) mod graph;
pub(super) mod readout;
pub(super) mod records;
pub(super) mod term_index;
pub(super) mod terms;
pub(super) mod vectors;
pub(super) mod words;

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use once_cell::sync::OnceCell;

use self::catalogue::Catalogue;
use self::graph::Graph;
use self::records::RecordFile;
use self::term_index::TermIndex;
use self::terms::TermTable;
use self::vectors::VectorTable;
use self::words::WordTable;
use super::file::kind::FileKind;
use super::manifest::SegmentEntry;
use crate::error::Result;
use crate::store::{Array, BlockFile, RecordId};
use crate::term::{Identity, Lang, Record};

/// An entry of the table that finds a record by its identity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Identified {
    pub identity: Identity,
    pub record: RecordId,
}

/// Every file is mapped at once, so that a later commit can unlink them under an open reader.
pub(super) struct Segment {
    pub records: RecordFile,
    pub terms: Arc<BlockFile>,
    pub vectors: Arc<BlockFile>,
    pub graph: Arc<BlockFile>,
    offsets: Array<u64>,
    identities: Array<Identified>,
    /// An optional table, which spares parsing a harvested record for its rarity.
    rarities: Option<Array<u8>>,
    catalogue: OnceCell<Catalogue>,
    slices: BTreeMap<Lang, OnceCell<Arc<LanguageSlice>>>,
}

impl Segment {
    pub fn open(index: &Path, entry: &SegmentEntry) -> Result<Segment> {
        let terms = entry.open(index, FileKind::Terms)?;
        Ok(Segment {
            records: RecordFile::open(index, entry)?,
            vectors: entry.open(index, FileKind::Vectors)?,
            graph: entry.open(index, FileKind::Graph)?,
            offsets: Array::open(&terms, "offsets")?,
            identities: Array::open(&terms, "identities")?,
            rarities: Array::open_optional(&terms, "rarities")?,
            slices: entry.languages.iter().map(|lang| (lang.clone(), OnceCell::new())).collect(),
            catalogue: OnceCell::new(),
            terms,
        })
    }

    pub fn ids(&self) -> Range<RecordId> {
        self.records.header.ids.clone()
    }

    /// `id` must be one of [`ids`](Self::ids).
    pub fn record(&self, id: RecordId) -> Result<Record> {
        let at = (id - self.ids().start) as usize;
        let line = self.offsets.slice(at..at + 2)?;
        self.records.get(id, line[0] as usize..line[1] as usize)
    }

    /// The rarity of a harvested record, without parsing the record where that can be avoided.
    pub fn rarity(&self, id: RecordId) -> Result<u8> {
        match &self.rarities {
            Some(rarities) => rarities.get((id - self.ids().start) as usize),
            None => Ok(self.record(id)?.rarity().unwrap_or(0)),
        }
    }

    pub fn find(&self, identity: Identity) -> Result<Option<RecordId>> {
        let at = self.identities.equal_range(identity, |entry| entry.identity)?.next();
        at.map(|at| Ok(self.identities.get(at)?.record)).transpose()
    }

    pub fn catalogue(&self) -> Result<&Catalogue> {
        self.catalogue.get_or_try_init(|| {
            let mut catalogue = Catalogue::default();
            for id in self.ids() {
                catalogue.add(id, &self.record(id)?);
            }
            Ok(catalogue)
        })
    }

    /// Opens a language's tables the first time that they are asked for.
    pub fn slice(&self, lang: &Lang) -> Result<Option<Arc<LanguageSlice>>> {
        let Some(slice) = self.slices.get(lang) else { return Ok(None) };
        slice.get_or_try_init(|| self.open_slice(lang).map(Arc::new)).cloned().map(Some)
    }

    fn open_slice(&self, lang: &Lang) -> Result<LanguageSlice> {
        let terms = TermTable::open(&self.terms, lang)?;
        let dimensions = self.records.header.settings.dimensions();
        Ok(LanguageSlice {
            index: (terms.len() > 0).then(|| TermIndex::open(&self.terms, lang)).transpose()?,
            vectors: VectorTable::open(&self.vectors, lang.as_str(), dimensions)?,
            graph: Graph::open(&self.graph, lang.as_str())?,
            words: WordTable::open([&self.vectors, &self.graph], lang, dimensions)?,
            records: self.ids(),
            terms,
            word_sum: OnceCell::new(),
        })
    }
}

/// One language in one segment.
#[derive(Default)]
pub(super) struct LanguageSlice {
    pub records: Range<RecordId>,
    pub terms: TermTable,
    /// `None` when the segment only adds uses of earlier terms.
    pub index: Option<TermIndex>,
    pub vectors: VectorTable,
    pub graph: Option<Graph>,
    pub words: Option<WordTable>,
    /// The sum of the vectors of the one-word terms, and their number, once a search has asked.
    pub word_sum: OnceCell<(Vec<f32>, f32)>,
}
