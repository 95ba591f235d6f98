//! One writer at a time, across processes.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use crate::error::{Error, ErrorKind, IoContext, Result};

/// The lock is the system's, which frees it when its process dies. The file alone means nothing.
#[derive(Debug)]
pub(super) struct Lock {
    path: PathBuf,
    /// Absent only while the lock is dropped.
    file: Option<File>,
}

impl Lock {
    /// `shown` is the index's name in errors.
    pub fn take(path: PathBuf, shown: &Path) -> Result<Lock> {
        loop {
            // Windows cannot lock a file that is opened only to append.
            let file = open(File::options().write(true).create(true).truncate(false), &path);
            let file = file.cannot("write to", shown)?;
            match file.try_lock() {
                Ok(()) if is_at(&file, &path).cannot("lock", shown)? => {
                    return Ok(Lock { path, file: Some(file) });
                }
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
}

impl Drop for Lock {
    /// Frees the lock, even if a child process that is being started shares the file.
    fn drop(&mut self) {
        // Unix would remove the file under its next holder, if it were freed first.
        if cfg!(unix) {
            let _ = fs::remove_file(&self.path);
        }
        let _ = self.file.take().map(|file| file.unlock());
        // Windows removes it only if nobody has it open.
        if cfg!(windows) {
            let _ = fs::remove_file(&self.path);
        }
    }
}

#[cfg(not(windows))]
fn open(options: &mut OpenOptions, path: &Path) -> io::Result<File> {
    options.open(path)
}

/// Shares all but the right to remove the file, so that an open one is always the one at the path.
#[cfg(windows)]
fn open(options: &mut OpenOptions, path: &Path) -> io::Result<File> {
    const READ_AND_WRITE: u32 = 0b11;
    std::os::windows::fs::OpenOptionsExt::share_mode(options, READ_AND_WRITE);
    // It cannot be opened in the moment that its last holder takes to remove it.
    for _ in 0..20 {
        match options.open(path) {
            Ok(file) => return Ok(file),
            Err(_) => std::thread::sleep(std::time::Duration::from_millis(5)),
        }
    }
    options.open(path)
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
