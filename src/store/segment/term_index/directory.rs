//! The directory that tantivy sees: the files of an index that it is writing, or the sections of a
//! [`BlockFile`] that they were copied to.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tantivy::directory::error::{DeleteError, OpenReadError, OpenWriteError};
use tantivy::directory::{
    AntiCallToken, FileHandle, FileSlice, OwnedBytes, TerminatingWrite, WatchCallback, WatchHandle,
    WritePtr,
};
use tantivy::{Directory, HasLen};

use crate::store::{BlockFile, Budget, Scratch};

/// Like tantivy's `RamDirectory`, but new files stay within a budget and stored ones stay mapped.
#[derive(Clone, Debug)]
pub(super) struct TermFiles {
    files: Arc<Mutex<BTreeMap<PathBuf, FileSlice>>>,
    budget: Budget,
}

impl TermFiles {
    pub fn new(budget: &Budget) -> TermFiles {
        TermFiles { files: Arc::default(), budget: budget.clone() }
    }

    /// The sections whose names start with `prefix`, each under the rest of its name.
    pub fn stored(file: &Arc<BlockFile>, prefix: &str) -> crate::error::Result<TermFiles> {
        let directory = TermFiles::new(&Budget::default());
        for name in file.names() {
            if let Some(path) = name.strip_prefix(prefix) {
                let section = Section { file: file.clone(), bytes: file.locate(name)? };
                directory.files().insert(path.into(), FileSlice::new(Arc::new(section)));
            }
        }
        Ok(directory)
    }

    fn files(&self) -> MutexGuard<'_, BTreeMap<PathBuf, FileSlice>> {
        self.files.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Directory for TermFiles {
    fn get_file_handle(&self, path: &Path) -> Result<Arc<dyn FileHandle>, OpenReadError> {
        match self.files().get(path) {
            Some(file) => Ok(Arc::new(file.clone())),
            None => Err(OpenReadError::FileDoesNotExist(path.to_owned())),
        }
    }

    fn exists(&self, path: &Path) -> Result<bool, OpenReadError> {
        Ok(self.files().contains_key(path))
    }

    fn atomic_read(&self, path: &Path) -> Result<Vec<u8>, OpenReadError> {
        match self.open_read(path)?.read_bytes() {
            Ok(bytes) => Ok(bytes.to_vec()),
            Err(error) => Err(OpenReadError::wrap_io_error(error, path.to_owned())),
        }
    }

    fn delete(&self, path: &Path) -> Result<(), DeleteError> {
        let removed = self.files().remove(path).map(drop);
        removed.ok_or_else(|| DeleteError::FileDoesNotExist(path.to_owned()))
    }

    fn open_write(&self, path: &Path) -> Result<WritePtr, OpenWriteError> {
        let (bytes, path) = (Scratch::new(&self.budget), path.to_owned());
        Ok(WritePtr::new(Box::new(Unfinished { directory: self.clone(), path, bytes })))
    }

    fn atomic_write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        self.files().insert(path.to_owned(), FileSlice::from(bytes.to_vec()));
        Ok(())
    }

    fn sync_directory(&self) -> io::Result<()> {
        Ok(())
    }

    fn watch(&self, _: WatchCallback) -> tantivy::Result<WatchHandle> {
        Ok(WatchHandle::empty())
    }
}

/// A file that appears in the directory once it is terminated.
struct Unfinished {
    directory: TermFiles,
    path: PathBuf,
    bytes: Scratch<u8>,
}

impl Write for Unfinished {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.bytes.extend_from_slice(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl TerminatingWrite for Unfinished {
    fn terminate_ref(&mut self, _: AntiCallToken) -> io::Result<()> {
        let bytes = std::mem::replace(&mut self.bytes, Scratch::new(&self.directory.budget));
        let file = FileSlice::new(Arc::new(OwnedBytes::new(bytes.completed())));
        self.directory.files().insert(self.path.clone(), file);
        Ok(())
    }
}

/// A stored file. tantivy trusts its files, so it must see no byte that has not passed its checksum.
#[derive(Debug)]
struct Section {
    file: Arc<BlockFile>,
    bytes: Range<usize>,
}

impl HasLen for Section {
    fn len(&self) -> usize {
        self.bytes.len()
    }
}

impl FileHandle for Section {
    fn read_bytes(&self, range: Range<usize>) -> io::Result<OwnedBytes> {
        if range.start > range.end || range.end > self.bytes.len() {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let range = self.bytes.start + range.start..self.bytes.start + range.end;
        Ok(OwnedBytes::new(self.file.share(range).map_err(io::Error::other)?))
    }
}
