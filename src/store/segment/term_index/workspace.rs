//! The directory that tantivy writes an index into, before that is copied to a segment's file.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tantivy::Directory;
use tantivy::directory::error::{DeleteError, OpenReadError, OpenWriteError};
use tantivy::directory::{
    AntiCallToken, FileHandle, OwnedBytes, TerminatingWrite, WatchCallback, WatchHandle, WritePtr,
};

use crate::store::file::scratch::{Budget, Scratch};

/// Like tantivy's `RamDirectory`, but within a budget.
#[derive(Clone, Debug)]
pub(super) struct Workspace {
    files: Arc<Mutex<BTreeMap<PathBuf, OwnedBytes>>>,
    budget: Budget,
}

impl Workspace {
    pub fn new(budget: &Budget) -> Workspace {
        Workspace { files: Arc::default(), budget: budget.clone() }
    }

    fn files(&self) -> MutexGuard<'_, BTreeMap<PathBuf, OwnedBytes>> {
        self.files.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn read(&self, path: &Path) -> Result<OwnedBytes, OpenReadError> {
        let bytes = self.files().get(path).cloned();
        bytes.ok_or_else(|| OpenReadError::FileDoesNotExist(path.to_owned()))
    }
}

impl Directory for Workspace {
    fn get_file_handle(&self, path: &Path) -> Result<Arc<dyn FileHandle>, OpenReadError> {
        Ok(Arc::new(self.read(path)?))
    }

    fn exists(&self, path: &Path) -> Result<bool, OpenReadError> {
        Ok(self.files().contains_key(path))
    }

    fn atomic_read(&self, path: &Path) -> Result<Vec<u8>, OpenReadError> {
        Ok(self.read(path)?.to_vec())
    }

    fn delete(&self, path: &Path) -> Result<(), DeleteError> {
        let removed = self.files().remove(path).map(drop);
        removed.ok_or_else(|| DeleteError::FileDoesNotExist(path.to_owned()))
    }

    fn open_write(&self, path: &Path) -> Result<WritePtr, OpenWriteError> {
        let (bytes, path) = (Scratch::new(&self.budget), path.to_owned());
        Ok(WritePtr::new(Box::new(Unfinished { workspace: self.clone(), path, bytes })))
    }

    fn atomic_write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        self.files().insert(path.to_owned(), OwnedBytes::new(bytes.to_vec()));
        Ok(())
    }

    fn sync_directory(&self) -> io::Result<()> {
        Ok(())
    }

    fn watch(&self, _: WatchCallback) -> tantivy::Result<WatchHandle> {
        Ok(WatchHandle::empty())
    }
}

/// A file that appears in the workspace once it is terminated.
struct Unfinished {
    workspace: Workspace,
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
        let bytes = std::mem::replace(&mut self.bytes, Scratch::new(&self.workspace.budget));
        self.workspace.files().insert(self.path.clone(), OwnedBytes::new(bytes.completed()));
        Ok(())
    }
}
