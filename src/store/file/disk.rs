//! Every change that a commit makes to the disk, and the mapping of what it wrote.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use memmap2::Mmap;
use serde::{Deserialize, Serialize};

use crate::error::{Error, ErrorKind, IoContext, Result};
use crate::remedy::Remedy;

/// What the manifest knows of a file, so that no other can pass for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Seal {
    pub size: u64,
    pub checksum: u32,
}

pub(crate) fn damaged(path: &Path, what: impl Display) -> Error {
    Error::new(ErrorKind::Corrupt, format!("{} is damaged: {what}", path.display()))
        .with_advice("repair the index")
        .with_remedy(Remedy::Repair(path.parent().unwrap_or(path).to_owned()))
}

/// Maps a file, which must have the sealed size if a seal is given.
pub(crate) fn map(path: &Path, seal: Option<Seal>) -> Result<Mmap> {
    let file = match File::open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            return Err(damaged(path, "it is missing"));
        }
        opened => opened.cannot("open", path)?,
    };
    // SAFETY: a file of an index is written once, under a name that no commit has, and is only
    // ever unlinked afterwards. Its bytes therefore do not change while they are mapped.
    let bytes = unsafe { Mmap::map(&file) }.cannot("map", path)?;
    match seal {
        Some(Seal { size, .. }) if size != bytes.len() as u64 => {
            Err(damaged(path, format_args!("it has {} bytes instead of {size}", bytes.len())))
        }
        _ => Ok(bytes),
    }
}

/// A file that is being written.
pub(crate) struct SealedFile {
    path: PathBuf,
    file: BufWriter<File>,
    size: u64,
}

impl SealedFile {
    /// Replaces any file of this name by a new one, so that a reader's map of the old stays whole.
    pub fn create(path: PathBuf) -> Result<SealedFile> {
        let file = attempt("create", &path, || match fs::remove_file(&path) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
            _ => File::create_new(&path),
        })?;
        Ok(SealedFile { path, file: BufWriter::with_capacity(1 << 18, file), size: 0 })
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.size += bytes.len() as u64;
        attempt("write", &self.path, || self.file.write_all(bytes))
    }

    /// Returns the size, once the bytes are on the disk.
    pub fn finish(mut self) -> Result<u64> {
        attempt("write", &self.path, || self.file.flush())?;
        attempt("sync", &self.path, || self.file.get_ref().sync_all())?;
        Ok(self.size)
    }
}

pub(crate) fn rename(from: &Path, to: &Path) -> Result<()> {
    attempt("replace", to, || fs::rename(from, to))
}

/// Makes the names in a directory durable. Windows has no such call, and needs none.
pub(crate) fn sync_directory(path: &Path) -> Result<()> {
    attempt("sync", path, || if cfg!(unix) { File::open(path)?.sync_all() } else { Ok(()) })
}

/// The one way to the disk, so that tests can fail each change in turn.
pub(crate) fn attempt<T>(
    action: &str,
    path: &Path,
    operation: impl FnOnce() -> io::Result<T>,
) -> Result<T> {
    #[cfg(test)]
    super::fail_points::pass().cannot(action, path)?;
    operation().cannot(action, path)
}
