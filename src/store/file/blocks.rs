//! The container of every derived file: named sections, with a checksum for each block.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::ops::{Deref, Range};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use bytemuck::Pod;
use memmap2::Mmap;
use serde::{Deserialize, Serialize};

use super::disk::{self, Seal, SealedFile};
use crate::error::{Error, Result};

/// One page, so that verifying reads nothing from the disk that the caller would not.
const BLOCK: usize = 4096;
/// One cache line.
const ALIGNMENT: usize = 64;
/// The directory's length and checksum.
const TRAILER: usize = 8;

#[derive(Default, Serialize, Deserialize)]
struct Directory {
    sections: BTreeMap<String, Range<usize>>,
    /// Where the sections end and their checksums begin.
    body: usize,
    /// The checksum of the block checksums, so that the directory's own depends on every byte.
    checksum: u32,
}

/// Writes a [`BlockFile`].
pub(crate) struct BlockWriter {
    output: SealedFile,
    directory: Directory,
    section_start: usize,
    block: crc32fast::Hasher,
    checksums: Vec<u32>,
}

impl BlockWriter {
    pub fn create(path: PathBuf) -> Result<BlockWriter> {
        Ok(BlockWriter {
            output: SealedFile::create(path)?,
            directory: Directory::default(),
            section_start: 0,
            block: Default::default(),
            checksums: Vec::new(),
        })
    }

    pub fn section<T: Pod>(&mut self, name: impl Into<String>, items: &[T]) -> Result<()> {
        self.extend_section(items)?;
        self.end_section(name)
    }

    /// Adds to the section that the next [`end_section`](Self::end_section) names.
    pub fn extend_section<T: Pod>(&mut self, items: &[T]) -> Result<()> {
        self.append(bytemuck::cast_slice(items))
    }

    pub fn end_section(&mut self, name: impl Into<String>) -> Result<()> {
        let end = self.directory.body;
        self.directory.sections.insert(name.into(), self.section_start..end);
        self.section_start = end.next_multiple_of(ALIGNMENT);
        self.append(&[0; ALIGNMENT][..self.section_start - end])
    }

    fn append(&mut self, mut bytes: &[u8]) -> Result<()> {
        self.output.write(bytes)?;
        while !bytes.is_empty() {
            let room = BLOCK - self.directory.body % BLOCK;
            let (part, rest) = bytes.split_at(room.min(bytes.len()));
            self.block.update(part);
            self.directory.body += part.len();
            if part.len() == room {
                self.checksums.push(std::mem::take(&mut self.block).finalize());
            }
            bytes = rest;
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<Seal> {
        if !self.directory.body.is_multiple_of(BLOCK) {
            self.checksums.push(self.block.finalize());
        }
        let checksums = bytemuck::cast_slice(&self.checksums);
        self.directory.checksum = crc32fast::hash(checksums);
        let directory =
            serde_json::to_vec(&self.directory).expect("names and numbers always serialise");
        let checksum = crc32fast::hash(&directory);
        let trailer = [directory.len() as u32, checksum];
        self.output.write(&[checksums, &directory, bytemuck::cast_slice(&trailer)].concat())?;
        Ok(Seal { size: self.output.finish()?, checksum })
    }
}

/// A mapped file that hands out no byte before its block has passed its checksum.
pub(crate) struct BlockFile {
    pub path: PathBuf,
    bytes: Mmap,
    directory: Directory,
    /// A bit for each block that has passed.
    verified: Box<[AtomicU64]>,
}

impl BlockFile {
    /// Reads the directory alone.
    pub fn open(path: PathBuf, seal: Option<Seal>) -> Result<Arc<BlockFile>> {
        let bytes = disk::map(&path, seal)?;
        let Some(directory) = read_directory(&bytes, seal) else {
            return Err(disk::damaged(&path, "its list of sections fails its checksum"));
        };
        let verified =
            (0..directory.body.div_ceil(BLOCK * 64)).map(|_| AtomicU64::new(0)).collect();
        Ok(Arc::new(BlockFile { path, bytes, directory, verified }))
    }

    pub fn has(&self, name: &str) -> bool {
        self.directory.sections.contains_key(name)
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.directory.sections.keys().map(String::as_str)
    }

    pub(crate) fn locate(&self, name: &str) -> Result<Range<usize>> {
        let section = self.directory.sections.get(name).cloned();
        section.ok_or_else(|| self.damaged(format_args!("it has no section {name}")))
    }

    /// `range` must lie within a section.
    #[inline(always)]
    pub(crate) fn read(&self, range: Range<usize>) -> Result<&[u8]> {
        for block in range.start / BLOCK..range.end.div_ceil(BLOCK) {
            if self.verified[block / 64].load(Ordering::Relaxed) & 1 << (block % 64) == 0 {
                self.verify(block)?;
            }
        }
        Ok(&self.bytes[range])
    }

    /// As [`read`](Self::read), for a caller that must own its bytes.
    pub(crate) fn share(self: &Arc<Self>, range: Range<usize>) -> Result<SharedBytes> {
        self.read(range.clone())?;
        Ok(SharedBytes { file: self.clone(), range })
    }

    /// Asks the processor to fetch bytes that will be read soon.
    #[inline]
    pub(super) fn prefetch(&self, range: Range<usize>) {
        crate::math::prefetch(self.bytes.get(range).unwrap_or_default());
    }

    /// Reads every block. Opening has read the rest of the file.
    pub(crate) fn verify_all(&self) -> Result<()> {
        self.read(0..self.directory.body).map(drop)
    }

    #[cold]
    fn verify(&self, block: usize) -> Result<()> {
        let (body, start) = (self.directory.body, block * BLOCK);
        let checksum = crc32fast::hash(&self.bytes[start..body.min(start + BLOCK)]);
        if self.bytes[body + 4 * block..][..4] != checksum.to_le_bytes() {
            return Err(self.damaged(format_args!("the block at byte {start} fails its checksum")));
        }
        self.verified[block / 64].fetch_or(1 << (block % 64), Ordering::Relaxed);
        Ok(())
    }

    pub fn damaged(&self, what: impl Display) -> Error {
        disk::damaged(&self.path, what)
    }
}

impl fmt::Debug for BlockFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.path, f)
    }
}

/// Verified bytes that keep their file mapped.
pub(crate) struct SharedBytes {
    file: Arc<BlockFile>,
    range: Range<usize>,
}

impl Deref for SharedBytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.file.bytes[self.range.clone()]
    }
}

// SAFETY: the bytes are in the file's map, which stays where it is when a `SharedBytes` moves.
unsafe impl stable_deref_trait::StableDeref for SharedBytes {}

/// Returns a directory only if all that it points to lies within the file.
fn read_directory(bytes: &[u8], seal: Option<Seal>) -> Option<Directory> {
    let (rest, trailer) = bytes.split_last_chunk::<TRAILER>()?;
    let [length, checksum]: [u32; 2] = bytemuck::cast(*trailer);
    let (blocks, json) = rest.split_at(rest.len().checked_sub(length as usize)?);
    if crc32fast::hash(json) != checksum || seal.is_some_and(|seal| seal.checksum != checksum) {
        return None;
    }
    let directory: Directory = serde_json::from_slice(json).ok()?;
    let fits = |section: &Range<usize>| {
        section.start.is_multiple_of(ALIGNMENT)
            && section.start <= section.end
            && section.end <= directory.body
    };
    let whole = blocks.len().checked_sub(directory.body)? == 4 * directory.body.div_ceil(BLOCK);
    (whole && directory.sections.values().all(fits)).then_some(directory)
}
