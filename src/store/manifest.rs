//! The one small file that says which others make up the index.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::file::blocks::BlockFile;
use super::file::disk::{self, Seal, SealedFile};
use super::file::kind::FileKind;
use super::side_files::SideFiles;
use crate::error::{Error, ErrorKind, Result};
use crate::remedy::Remedy;
use crate::term::Lang;

pub(crate) const FORMAT: u32 = 2;
pub(super) const MANIFEST: &str = "manifest";
pub(super) const NEXT_MANIFEST: &str = "manifest.next";
pub(super) const MAGIC: &str = "termbridge index format ";

/// What an index records of the model that it was built with.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ModelInfo {
    pub(crate) name: String,
    pub(crate) fingerprint: String,
    pub(crate) dimensions: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) location: Option<String>,
}

impl ModelInfo {
    /// The model's short name, such as `labse`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The hash that identifies the model, whatever its name and precision.
    pub fn fingerprint(&self) -> &str {
        &self.fingerprint
    }

    /// The length of the model's vectors.
    pub fn dimensions(&self) -> usize {
        self.dimensions
    }

    /// Where the model's folder was when the index was built.
    pub fn location(&self) -> Option<&Path> {
        self.location.as_deref().map(Path::new)
    }
}

/// The choices made when the index was built.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Settings {
    /// `None` for a lexical index.
    pub model: Option<ModelInfo>,
    /// `None` leaves the choice to the number of languages.
    pub pairs: Option<Vec<[Lang; 2]>>,
    pub adapt: bool,
    /// Whether many new terms are encoded by the model's first layers and a readout.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub fast: bool,
    /// Measured at the first harvest, so that expanding a query of stored words needs no model.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub general_centre: Option<Centre>,
    /// The overlaps that a user has stated. Of two for one pair, the later counts.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub overlaps: Vec<StatedOverlap>,
}

/// The share of the shorter list's terms that have a partner.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct StatedOverlap {
    /// `None` for every pair.
    pub pair: Option<[Lang; 2]>,
    /// `None` leaves the share to be estimated.
    pub share: Option<f32>,
}

impl StatedOverlap {
    pub fn covers(&self, a: &Lang, b: &Lang) -> bool {
        self.pair.as_ref().is_none_or(|pair| pair.contains(a) && pair.contains(b))
    }
}

/// The model's mean vector of words that texts of any field have, in ten-thousandths. The numbers
/// are one string, which keeps the manifest readable.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Centre(String);

impl Centre {
    pub fn new(floats: &[f32]) -> Centre {
        let numbers = floats.iter().map(|x| ((x * 1e4).round() as i32).to_string());
        Centre(numbers.collect::<Vec<_>>().join(" "))
    }

    pub fn floats(&self) -> impl Iterator<Item = f32> {
        self.0.split_whitespace().map(|number| number.parse().unwrap_or(0.0) / 1e4)
    }
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            model: None,
            pairs: None,
            adapt: true,
            fast: false,
            general_centre: None,
            overlaps: Vec::new(),
        }
    }
}

impl Settings {
    pub fn dimensions(&self) -> usize {
        self.model.as_ref().map_or(0, |model| model.dimensions)
    }

    pub fn stated_overlap(&self, a: &Lang, b: &Lang) -> Option<f32> {
        self.overlaps.iter().rfind(|stated| stated.covers(a, b))?.share
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SegmentEntry {
    pub number: u64,
    /// The languages that the segment has tables for, in the order that its records name them.
    pub languages: Vec<Lang>,
    pub files: BTreeMap<FileKind, Seal>,
}

impl SegmentEntry {
    /// The path and the seal of one of the segment's files.
    pub(super) fn file(&self, index: &Path, kind: FileKind) -> Result<(PathBuf, Seal)> {
        let path = kind.path(index, self.number);
        match self.files.get(&kind) {
            Some(&seal) => Ok((path, seal)),
            None => Err(disk::damaged(&path, "the manifest does not list it")),
        }
    }

    /// Opens one of the segment's files other than its records.
    pub(super) fn open(&self, index: &Path, kind: FileKind) -> Result<Arc<BlockFile>> {
        let (path, seal) = self.file(index, kind)?;
        BlockFile::open(path, Some(seal))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Manifest {
    pub settings: Settings,
    pub totals: Totals,
    /// The pairs that have ranking data, each in both directions.
    pub ranked: Vec<[Lang; 2]>,
    /// How much has changed since the first segment was learned from.
    pub unlearned: usize,
    /// Oldest first.
    pub segments: Vec<SegmentEntry>,
    #[serde(flatten)]
    pub side_files: SideFiles,
    /// Whether the records have been through the migration of `upgrade.rs`.
    #[serde(default)]
    pub upgraded: bool,
}

impl Manifest {
    /// Whether two manifests are of one commit. An upgrade in memory changes other keys than these.
    pub fn names_the_files_of(&self, other: &Manifest) -> bool {
        self.segments == other.segments && self.side_files == other.side_files
    }

    /// Writes the manifest beside the current one, ready to be renamed over it.
    pub(super) fn stage(&self, index: &Path) -> Result<PathBuf> {
        let json = serde_json::to_string_pretty(self).expect("names and numbers always serialise");
        let body = format!("{MAGIC}{FORMAT}\n{json}\n");
        let path = index.join(NEXT_MANIFEST);
        let mut output = SealedFile::create(path.clone())?;
        output.write(format!("{body}{:08x}\n", crc32fast::hash(body.as_bytes())).as_bytes())?;
        output.finish()?;
        Ok(path)
    }

    pub fn size_on_disk(&self) -> u64 {
        let seals = self.segments.iter().flat_map(|segment| segment.files.values());
        seals
            .copied()
            .chain(self.side_files.all().map(|(_, file)| file.seal))
            .map(|seal| seal.size)
            .sum()
    }

    /// The numbers in the names of the commit's files.
    pub(super) fn numbers(&self) -> impl Iterator<Item = u64> {
        let segments = self.segments.iter().map(|segment| segment.number);
        segments.chain(self.side_files.all().map(|(_, file)| file.number))
    }
}

/// The format number and the JSON, if the checksum holds. Every format keeps this frame.
pub(super) fn unframe(bytes: &[u8]) -> Option<(u32, &str)> {
    let (body, checksum) = bytes.split_last_chunk::<9>()?;
    if format!("{:08x}\n", crc32fast::hash(body)).as_bytes() != checksum {
        return None;
    }
    let (format, json) = str::from_utf8(body).ok()?.strip_prefix(MAGIC)?.split_once('\n')?;
    Some((format.parse().ok()?, json))
}

pub(super) fn check_format(format: u32, index: &Path) -> Result<()> {
    if format <= FORMAT {
        return Ok(());
    }
    let message = format!(
        "{} has index format {format}, and this termbridge reads up to format {FORMAT}; upgrade termbridge",
        index.display()
    );
    Err(Error::new(ErrorKind::NewerFormat, message))
}

pub(super) fn not_an_index(path: &Path) -> Error {
    let message = format!("there is no index at {}; check the path, or make one", path.display());
    Error::new(ErrorKind::NotAnIndex, message).with_remedy(Remedy::Build)
}

/// What the live records add up to.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Totals {
    pub concepts: usize,
    pub decisions: usize,
    /// Distinct terms under each tag.
    pub terms: BTreeMap<Lang, usize>,
}
