//! One writer at a time, across processes.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::Path;

use crate::error::{Error, ErrorKind, IoContext, Result};
use crate::store::contents::LOCK;

/// The lock is the system's, which frees it when its process dies. The file alone means nothing.
#[derive(Debug)]
pub(super) struct Lock(File);

impl Lock {
    /// `shown` is the folder's name in errors.
    pub fn take(folder: &Path, shown: &Path) -> Result<Lock> {
        let path = folder.join(LOCK);
        loop {
            let file = File::options().create(true).append(true).open(&path);
            let file = file.cannot("write to", shown)?;
            match file.try_lock() {
                Ok(()) if is_at(&file, &path).cannot("lock", shown)? => return Ok(Lock(file)),
                // The last holder removed the file after it was opened here.
                Ok(()) => {}
                Err(TryLockError::Error(error)) => return Err(error).cannot("lock", shown),
                Err(TryLockError::WouldBlock) => {
                    let message = format!(
                        "another writer is changing {}; try again when it has finished",
                        shown.display()
                    );
                    return Err(Error::new(ErrorKind::Locked, message));
                }
            }
        }
    }

    /// Frees the lock, even if a child process that is being started shares the file.
    pub fn release(&self, folder: &Path) {
        // Elsewhere the next writer could not tell a removed file from its successor.
        if cfg!(unix) {
            let _ = fs::remove_file(folder.join(LOCK));
        }
        let _ = self.0.unlock();
    }
}

#[cfg(unix)]
fn is_at(file: &File, path: &Path) -> io::Result<bool> {
    use std::os::unix::fs::MetadataExt;
    let held = file.metadata()?;
    Ok(fs::metadata(path).is_ok_and(|named| (named.dev(), named.ino()) == (held.dev(), held.ino())))
}

#[cfg(not(unix))]
fn is_at(_: &File, _: &Path) -> io::Result<bool> {
    Ok(true)
}
