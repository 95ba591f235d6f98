//! The records file: users' own data, as lines of JSON that each carry a checksum.

use std::ops::Range;
use std::path::{Path, PathBuf};

use memmap2::Mmap;
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::store::file::disk::{self, Seal, SealedFile};
use crate::store::file::framing::{frame, lines, unframe};
use crate::store::file::kind::FileKind;
use crate::store::manifest::{FORMAT, Manifest, SegmentEntry, Settings};
use crate::store::{Budget, RecordId, Scratch};
use crate::term::Record;

/// Stands where the other lines have their record's id.
pub(crate) const HEADER_LABEL: &str = "termbridge";

/// The first line, which repeats enough of the manifest to recover from its loss.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct RecordsHeader {
    pub format: u32,
    pub settings: Settings,
    /// The numbers of the earlier segments that this one builds on, oldest first.
    pub parents: Vec<u64>,
    pub ids: Range<RecordId>,
    /// Records of the parents that no longer count.
    pub deleted: Vec<RecordId>,
    /// The checksum of all the lines that follow.
    pub checksum: u32,
}

pub(crate) struct RecordFile {
    path: PathBuf,
    bytes: Mmap,
    pub header: RecordsHeader,
}

/// The body of a records file, which must be whole before its header can be written.
pub(crate) struct RecordLines {
    first: RecordId,
    body: Scratch<u8>,
    ends: Scratch<u64>,
}

impl RecordLines {
    pub fn new(first: RecordId, budget: &Budget) -> RecordLines {
        RecordLines { first, body: Scratch::new(budget), ends: Scratch::new(budget) }
    }

    fn ids(&self) -> Range<RecordId> {
        self.first..self.first + self.ends.len() as RecordId
    }

    /// Returns the record's id.
    pub fn push(&mut self, record: &Record) -> RecordId {
        let id = self.ids().end;
        self.body.extend_from_slice(frame(&id.to_string(), record).as_bytes());
        self.ends.push(self.body.len() as u64);
        id
    }

    /// Returns the seal, and the offset of each record's line and of the file's end.
    pub fn write(
        &self,
        path: PathBuf,
        base: &Manifest,
        deleted: &[RecordId],
    ) -> Result<(Seal, Vec<u64>)> {
        let header = RecordsHeader {
            format: FORMAT,
            settings: base.settings.clone(),
            parents: base.segments.iter().map(|segment| segment.number).collect(),
            ids: self.ids(),
            deleted: deleted.to_vec(),
            checksum: crc32fast::hash(&self.body),
        };
        let header = frame(HEADER_LABEL, &header);
        let mut output = SealedFile::create(path)?;
        output.write(header.as_bytes())?;
        output.write(&self.body)?;
        let start = header.len() as u64;
        let offsets = [0].iter().chain(&self.ends[..]).map(|end| start + end).collect();
        Ok((Seal { size: output.finish()?, checksum: crc32fast::hash(header.as_bytes()) }, offsets))
    }
}

impl RecordFile {
    /// Reads the header alone.
    pub fn open(index: &Path, entry: &SegmentEntry) -> Result<RecordFile> {
        let (path, seal) = entry.file(index, FileKind::Records)?;
        let bytes = disk::map(&path, Some(seal))?;
        let first = lines(&bytes).next().filter(|line| crc32fast::hash(line) == seal.checksum);
        match first.and_then(parse_header) {
            Some(header) => Ok(RecordFile { path, bytes, header }),
            None => Err(disk::damaged(&path, "its first line fails its checksum")),
        }
    }

    /// Reads every line.
    pub fn verify_all(&self) -> Result<()> {
        let body = &self.bytes[lines(&self.bytes).next().map_or(0, <[u8]>::len)..];
        if crc32fast::hash(body) == self.header.checksum {
            return Ok(());
        }
        let line = 2 + lines(body).take_while(|line| unframe(line).is_some()).count();
        Err(disk::damaged(&self.path, format_args!("line {line} fails its checksum")))
    }

    pub fn get(&self, id: RecordId, line: Range<usize>) -> Result<Record> {
        match self.bytes.get(line).and_then(parse_record) {
            Some((found, record)) if found == id => Ok(record),
            _ => Err(disk::damaged(&self.path, format_args!("record {id} fails its checksum"))),
        }
    }
}

pub(crate) fn parse_header(line: &[u8]) -> Option<RecordsHeader> {
    let (label, json) = unframe(line)?;
    (label == HEADER_LABEL).then(|| serde_json::from_str(json).ok())?
}

pub(crate) fn parse_record(line: &[u8]) -> Option<(RecordId, Record)> {
    let (id, json) = unframe(line)?;
    Some((id.parse().ok()?, serde_json::from_str(json).ok()?))
}
