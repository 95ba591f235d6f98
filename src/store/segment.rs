//! One immutable segment: its records and all that is derived from them.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use super::RecordId;
use super::blocks::BlockFile;
use super::disk;
use super::graph::Graph;
use super::manifest::SegmentEntry;
use super::records::RecordFile;
use super::tables::Array;
use super::term_index::TermIndex;
use super::terms::TermTable;
use super::vectors::VectorTable;
use crate::error::Result;
use crate::term::{Identity, Lang, Record};

/// The kinds of numbered file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Part {
    Records,
    Terms,
    Vectors,
    Graph,
    Ranking,
    /// It has a number of its own, and outlives the segments.
    Passages,
}

impl Part {
    /// The files of a segment.
    pub const ALL: [Part; 5] =
        [Part::Records, Part::Terms, Part::Vectors, Part::Graph, Part::Ranking];

    fn extension(self) -> &'static str {
        match self {
            Part::Records => "records",
            Part::Terms => "terms",
            Part::Vectors => "vectors",
            Part::Graph => "graph",
            Part::Ranking => "ranking",
            Part::Passages => "passages",
        }
    }

    pub fn path(self, index: &Path, segment: u64) -> PathBuf {
        index.join(format!("{segment:06}.{}", self.extension()))
    }

    /// The segment and part that a file name stands for.
    pub(super) fn parse(name: &str) -> Option<(u64, Part)> {
        let (number, extension) = name.split_once('.')?;
        let mut parts = Part::ALL.into_iter().chain([Part::Passages]);
        let part = parts.find(|part| part.extension() == extension)?;
        let segment: u64 = number.parse().ok()?;
        (format!("{segment:06}") == number).then_some((segment, part))
    }
}

/// An entry of the table that finds a record by its identity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Identified {
    pub identity: Identity,
    pub record: RecordId,
}

/// Every file is mapped at once, so that a later commit can unlink them under an open reader.
pub(super) struct Segment {
    languages: Vec<Lang>,
    pub records: RecordFile,
    pub terms: Arc<BlockFile>,
    pub vectors: Arc<BlockFile>,
    pub graph: Arc<BlockFile>,
    offsets: Array<u64>,
    identities: Array<Identified>,
    /// `None` if the segment has no harvested term, or was written without this table.
    rarities: Option<Array<u8>>,
    shards: Vec<OnceLock<Arc<Shard>>>,
}

impl Segment {
    pub fn open(index: &Path, entry: &SegmentEntry) -> Result<Segment> {
        let sealed = |part: Part| {
            let path = part.path(index, entry.number);
            match entry.files.get(&part) {
                Some(&seal) => Ok((path, seal)),
                None => Err(disk::damaged(&path, "the manifest does not list it")),
            }
        };
        let blocks = |part| sealed(part).and_then(|(path, seal)| BlockFile::open(path, Some(seal)));
        let terms = blocks(Part::Terms)?;
        Ok(Segment {
            records: sealed(Part::Records).and_then(|(path, seal)| RecordFile::open(path, seal))?,
            vectors: blocks(Part::Vectors)?,
            graph: blocks(Part::Graph)?,
            offsets: Array::open(&terms, "offsets")?,
            identities: Array::open(&terms, "identities")?,
            rarities: terms.has("rarities").then(|| Array::open(&terms, "rarities")).transpose()?,
            shards: entry.languages.iter().map(|_| OnceLock::new()).collect(),
            languages: entry.languages.clone(),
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

    /// Opens a language's tables the first time that they are asked for.
    pub fn shard(&self, lang: &Lang) -> Result<Option<Arc<Shard>>> {
        let Some(at) = self.languages.iter().position(|held| held == lang) else {
            return Ok(None);
        };
        if let Some(shard) = self.shards[at].get() {
            return Ok(Some(shard.clone()));
        }
        let terms = TermTable::open(&self.terms, lang)?;
        let shard = Shard {
            index: (terms.len() > 0).then(|| TermIndex::open(&self.terms, lang)).transpose()?,
            vectors: VectorTable::open(
                &self.vectors,
                lang.as_str(),
                self.records.header.settings.dimensions(),
            )?,
            graph: Graph::open(&self.graph, lang)?,
            records: self.ids(),
            terms,
            word_sum: OnceLock::new(),
        };
        Ok(Some(self.shards[at].get_or_init(|| Arc::new(shard)).clone()))
    }
}

/// One language in one segment.
pub(super) struct Shard {
    pub records: Range<RecordId>,
    pub terms: TermTable,
    /// `None` when the segment only adds uses of earlier terms.
    pub index: Option<TermIndex>,
    pub vectors: VectorTable,
    pub graph: Option<Graph>,
    /// The sum of its single words' vectors, and their number, once a search has asked.
    pub word_sum: OnceLock<(Vec<f32>, f32)>,
}
