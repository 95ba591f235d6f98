//! Whether a path holds an index, and the manifest if it does.

use std::fs::{self, File};
use std::io::ErrorKind::{NotADirectory, NotFound};
use std::io::{self, Read};
use std::path::Path;

use super::file::disk;
use super::file::kind::FileKind;
use super::manifest::{
    FORMAT, MAGIC, MANIFEST, Manifest, NEXT_MANIFEST, check_format, not_an_index, unframe,
};
use super::segment::records::HEADER_LABEL;
use crate::error::{IoContext, Result};

pub(super) const LOCK: &str = "writer.lock";

/// Marks a directory whose first commit never happened, as against one that lost its manifest.
pub(super) const UNFINISHED: &str = "unfinished";

pub(super) const CHECKPOINT: &str = "encoded.partial";

/// What is at a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Contents {
    Missing,
    /// An empty directory, or the remains of a first build.
    Vacant,
    /// An index, whole or damaged.
    Index,
    Foreign,
}

impl Contents {
    pub fn of(path: &Path) -> Result<Contents> {
        let names = match list(path) {
            Err(error) if error.kind() == NotFound => return Ok(Contents::Missing),
            Err(error) if error.kind() == NotADirectory => return Ok(Contents::Foreign),
            listed => listed.cannot("list", path)?,
        };
        let signed = |name: &str, at: usize, signature: &str| {
            let mut start = vec![0; at + signature.len()];
            File::open(path.join(name)).and_then(|mut file| file.read_exact(&mut start)).is_ok()
                && start.ends_with(signature.as_bytes())
        };
        let holds_records = |name: &String| {
            matches!(FileKind::parse(name), Some((_, FileKind::Records)))
                && signed(name, 9, HEADER_LABEL)
        };
        let is_scratch = |name: &String| {
            // On Windows, a table that has spilled shows under such a name.
            name.starts_with(".tmp")
                || FileKind::parse(name).is_some()
                || [LOCK, UNFINISHED, CHECKPOINT, NEXT_MANIFEST].contains(&&**name)
        };
        let never_committed =
            names.iter().any(|name| name == UNFINISHED) && names.iter().all(is_scratch);
        Ok(if never_committed || names.iter().all(|name| name == LOCK) {
            Contents::Vacant
        } else if signed(MANIFEST, 0, MAGIC) || names.iter().any(holds_records) {
            Contents::Index
        } else {
            Contents::Foreign
        })
    }
}

pub(super) fn list(path: &Path) -> io::Result<Vec<String>> {
    fs::read_dir(path)?.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect()
}

impl Manifest {
    pub fn read(index: &Path) -> Result<Manifest> {
        let path = index.join(MANIFEST);
        let bytes = match fs::read(&path) {
            Err(error) if matches!(error.kind(), NotFound | NotADirectory) => None,
            read => Some(read.cannot("read", &path)?),
        };
        let Some((format, json)) = bytes.as_deref().and_then(unframe) else {
            return Err(match Contents::of(index)? {
                Contents::Index if bytes.is_none() => disk::damaged(&path, "it is missing"),
                Contents::Index => disk::damaged(&path, "it fails its checksum"),
                _ => not_an_index(index),
            });
        };
        check_format(format, index)?;
        let read: Manifest = serde_json::from_str(json).map_err(|why| disk::damaged(&path, why))?;
        Ok(Manifest { upgraded: read.upgraded && format == FORMAT, ..read })
    }
}
