//! What the manifest says of the files that belong to no segment.

use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::file::blocks::{BlockFile, BlockWriter};
use super::file::disk::Seal;
use super::file::kind::FileKind;
use crate::error::Result;
use crate::term::Lang;

/// The files that compaction need not write again.
///
/// A collection's passages, and its tally, may each be several files, which are its *layers*. They
/// are listed oldest first, and the newest that has a key decides.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct SideFiles {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub passages: Vec<LayerEntry>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tallies: Vec<LayerEntry>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub background: Vec<BackgroundEntry>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub prepared: Vec<PreparedEntry>,
    /// Oldest first. Each holds the changes that follow those of the one before.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub history: Vec<SideFile>,
}

impl SideFiles {
    pub(super) fn all(&self) -> impl Iterator<Item = (FileKind, SideFile)> {
        let passages = self.passages.iter().map(|entry| (FileKind::Passages, entry.file));
        let tallies = self.tallies.iter().map(|entry| (FileKind::Tally, entry.file));
        let background = self.background.iter().map(|entry| (FileKind::Background, entry.file));
        let prepared = self.prepared.iter().map(|entry| (FileKind::Prepared, entry.file));
        let history = self.history.iter().map(|&file| (FileKind::History, file));
        passages.chain(tallies).chain(background).chain(prepared).chain(history)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SideFile {
    pub(super) number: u64,
    #[serde(flatten)]
    pub(super) seal: Seal,
}

impl SideFile {
    pub(super) fn write(
        index: &Path,
        kind: FileKind,
        number: u64,
        fill: impl FnOnce(&mut BlockWriter) -> Result<()>,
    ) -> Result<SideFile> {
        let mut out = BlockWriter::create(kind.path(index, number))?;
        fill(&mut out)?;
        Ok(SideFile { number, seal: out.finish()? })
    }

    pub(super) fn open(self, index: &Path, kind: FileKind) -> Result<Arc<BlockFile>> {
        BlockFile::open(kind.path(index, self.number), Some(self.seal))
    }

    pub(super) fn verify(self, index: &Path, kind: FileKind) -> Result<()> {
        self.open(index, kind)?.verify_all()
    }
}

/// A host's documents in one language.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Collection {
    #[serde(rename = "collection")]
    pub name: String,
    pub lang: Lang,
}

impl Collection {
    pub fn new(name: &str, lang: impl AsRef<str>) -> Result<Collection> {
        Ok(Collection { name: name.to_owned(), lang: lang.as_ref().parse()? })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct LayerEntry {
    #[serde(flatten)]
    pub collection: Collection,
    #[serde(flatten)]
    pub(super) file: SideFile,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct BackgroundEntry {
    pub name: String,
    /// The languages that the file translates from and to.
    pub directions: Vec<[Lang; 2]>,
    #[serde(flatten)]
    pub(super) file: SideFile,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct PreparedEntry {
    /// The language of the queries, without its variant.
    pub lang: Lang,
    #[serde(flatten)]
    pub(super) file: SideFile,
}
