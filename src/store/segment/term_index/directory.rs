//! Shows tantivy the sections of a [`BlockFile`] as a read-only directory.
//!
//! tantivy trusts its files, so it must never see a byte that has not passed its checksum.

use std::io;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use tantivy::directory::error::{DeleteError, OpenReadError, OpenWriteError};
use tantivy::directory::{FileHandle, OwnedBytes, WatchCallback, WatchHandle, WritePtr};
use tantivy::{Directory, HasLen};

use crate::store::BlockFile;

#[derive(Clone, Debug)]
pub(super) struct Sections {
    pub file: Arc<BlockFile>,
    pub prefix: String,
}

impl Sections {
    fn section(&self, path: &Path) -> Result<Section, OpenReadError> {
        let bytes = self.file.locate(&format!("{}{}", self.prefix, path.display()));
        let bytes = bytes.map_err(|_| OpenReadError::FileDoesNotExist(path.to_owned()))?;
        Ok(Section { file: self.file.clone(), bytes })
    }
}

impl Directory for Sections {
    fn get_file_handle(&self, path: &Path) -> Result<Arc<dyn FileHandle>, OpenReadError> {
        Ok(Arc::new(self.section(path)?))
    }

    fn exists(&self, path: &Path) -> Result<bool, OpenReadError> {
        Ok(self.section(path).is_ok())
    }

    fn atomic_read(&self, path: &Path) -> Result<Vec<u8>, OpenReadError> {
        let bytes = self.file.read(self.section(path)?.bytes).map(<[u8]>::to_vec);
        bytes
            .map_err(|error| OpenReadError::wrap_io_error(io::Error::other(error), path.to_owned()))
    }

    fn delete(&self, path: &Path) -> Result<(), DeleteError> {
        Err(DeleteError::IoError { io_error: Arc::new(read_only()), filepath: path.to_owned() })
    }

    fn open_write(&self, path: &Path) -> Result<WritePtr, OpenWriteError> {
        Err(OpenWriteError::wrap_io_error(read_only(), path.to_owned()))
    }

    fn atomic_write(&self, _: &Path, _: &[u8]) -> io::Result<()> {
        Err(read_only())
    }

    fn sync_directory(&self) -> io::Result<()> {
        Ok(())
    }

    fn watch(&self, _: WatchCallback) -> tantivy::Result<WatchHandle> {
        Ok(WatchHandle::empty())
    }
}

fn read_only() -> io::Error {
    io::ErrorKind::ReadOnlyFilesystem.into()
}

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
