//! Fills a folder in such a way that no reader mistakes a half-written folder for a whole one.
//!
//! Files are made in a hidden subfolder, under a lock. An inventory of their sizes is moved into
//! place first, and the files follow. Until the last file arrives, a reader can tell from the
//! inventory that one is missing.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::path::{Component, Path, PathBuf};
use std::time::Duration;
use std::{io, thread};

use super::manifest::{self, read_json, write_json};
use crate::error::{Error, ErrorKind, IoContext, Result};
use crate::progress::{Reporter, Stage};

const INVENTORY: &str = "inventory.json";
/// The lock file stays behind, and so marks a folder that termbridge may write again.
const LOCK: &str = ".termbridge-lock";
const STAGING: &str = ".staging";
const DOWNLOADS: &str = ".downloads";

type Inventory = BTreeMap<String, u64>;

/// The sole right to write a folder.
pub(crate) struct Installation {
    folder: PathBuf,
    /// The locked file. This is `None` only while the installation is being dropped.
    lock: Option<File>,
    /// Whether dropping the installation removes the folder too. A commit clears this.
    is_provisional: bool,
}

impl Installation {
    /// Locks the folder, after waiting for any other writer. A folder with files that termbridge
    /// did not put there is refused.
    pub fn begin(folder: &Path, reporter: &Reporter) -> Result<Installation> {
        fs::create_dir_all(folder).cannot("create", folder)?;
        let occupied = fs::read_dir(folder).cannot("read", folder)?.next().is_some();
        if occupied && !folder.join(LOCK).exists() && !folder.join(INVENTORY).exists() {
            let message = format!("{} holds other files; name a new folder", folder.display());
            return Err(Error::new(ErrorKind::AlreadyExists, message));
        }
        // Windows enforces locks, so a file that another process has locked is not cut.
        let lock = File::options().write(true).create(true).truncate(false).open(folder.join(LOCK));
        let lock = lock.cannot("write to", folder)?;
        while let Err(refusal) = lock.try_lock() {
            if let TryLockError::Error(cause) = refusal {
                return Err(cause).cannot("lock", folder);
            }
            // Polling lets the host cancel the wait.
            reporter.start(Stage::Download, "in another process", None)?;
            thread::sleep(Duration::from_millis(100));
        }
        let installation =
            Installation { folder: folder.to_owned(), lock: Some(lock), is_provisional: false };
        let staging = installation.staging();
        unless_absent(fs::remove_dir_all(&staging)).cannot("remove", &staging)?;
        fs::create_dir(&staging).cannot("create", &staging)?;
        Ok(installation)
    }

    /// Begins in a folder that must be empty or missing. Without a commit, the folder is removed
    /// again.
    #[cfg(feature = "words")]
    pub fn begin_new(folder: &Path) -> Result<Installation> {
        crate::format::require_vacant(folder)?;
        let mut installation = Installation::begin(folder, &Reporter::default())?;
        installation.is_provisional = true;
        Ok(installation)
    }

    /// Where to write the folder's files.
    pub fn staging(&self) -> PathBuf {
        self.folder.join(STAGING)
    }

    /// Where to keep downloads. They outlive a failure, so that the next try can resume them.
    pub fn downloads(&self) -> PathBuf {
        self.folder.join(DOWNLOADS)
    }

    /// Replaces the folder's files with the staged ones, of which none may be open or mapped.
    pub fn commit(mut self) -> Result<()> {
        let staging = self.staging();
        let mut inventory = Inventory::new();
        take_stock(&staging, "", &mut inventory).cannot("write", &staging)?;
        write_json(&staging.join(INVENTORY), &inventory)?;

        // A new file, not new bytes in the old one: a running process may have that mapped.
        let before: Inventory = read_json(&self.folder.join(INVENTORY)).unwrap_or_default();
        let is_own = |name: &&String| {
            Path::new(name).components().all(|part| matches!(part, Component::Normal(_)))
        };
        for name in inventory.keys().chain(before.keys().filter(is_own)) {
            let old = self.folder.join(name);
            unless_absent(fs::remove_file(&old)).cannot("replace", &old)?;
        }
        for name in [INVENTORY].into_iter().chain(inventory.keys().map(String::as_str)) {
            let target = self.folder.join(name);
            create_parent(&target)?;
            fs::rename(staging.join(name), &target).cannot("write", &target)?;
        }
        self.is_provisional = false;
        self.drop_downloads()
    }

    /// Adds the staged files to a model folder, which stays whole for its readers. The manifest names
    /// the others, so it moves last.
    #[cfg(feature = "fetch")]
    pub fn extend(self) -> Result<()> {
        let (staging, mut added) = (self.staging(), Inventory::new());
        take_stock(&staging, "", &mut added).cannot("write", &staging)?;
        let mut inventory: Inventory = read_json(&self.folder.join(INVENTORY)).unwrap_or_default();
        inventory.extend(added.clone());
        write_json(&staging.join(INVENTORY), &inventory)?;
        added.remove(manifest::FILE);
        for name in added.keys().map(String::as_str).chain([INVENTORY, manifest::FILE]) {
            let target = self.folder.join(name);
            fs::rename(staging.join(name), &target).cannot("write", &target)?;
        }
        self.drop_downloads()
    }

    fn drop_downloads(&self) -> Result<()> {
        unless_absent(fs::remove_dir_all(self.downloads())).cannot("remove", self.downloads())
    }
}

impl Drop for Installation {
    fn drop(&mut self) {
        // The next installation clears whatever this one cannot.
        let _ = fs::remove_dir_all(self.staging());
        if self.is_provisional && fs::remove_file(self.folder.join(LOCK)).is_ok() {
            // Windows keeps a removed file in its folder until it is closed.
            drop(self.lock.take());
            let _ = fs::remove_dir(&self.folder);
        }
    }
}

/// The name of a file that is missing, or has another size than the folder's inventory lists. A
/// folder with no inventory counts as whole.
pub(super) fn damaged_file(folder: &Path) -> Option<String> {
    let path = folder.join(INVENTORY);
    if !path.exists() {
        return None;
    }
    let Ok(inventory) = read_json::<Inventory>(&path) else {
        return Some(INVENTORY.to_owned());
    };
    // People may edit a manifest, and cut JSON does not parse.
    let whole = |name: &str, size| {
        fs::metadata(folder.join(name))
            .is_ok_and(|found| found.len() == size || name == manifest::FILE)
    };
    inventory.into_iter().find(|(name, size)| !whole(name, *size)).map(|(name, _)| name)
}

pub(super) fn create_parent(file: &Path) -> Result<()> {
    file.parent().map_or(Ok(()), |parent| fs::create_dir_all(parent).cannot("create", parent))
}

/// Copies a file without its permissions, so that even the copy of a read-only file can be
/// replaced.
pub(crate) fn copy(source: &Path, target: &Path) -> Result<()> {
    create_parent(target)?;
    let mut reader = File::open(source).cannot("read", source)?;
    let mut writer = File::create(target).cannot("write", target)?;
    io::copy(&mut reader, &mut writer).map(drop).cannot("write", target)
}

/// Syncs each file under the folder, and notes its size.
fn take_stock(folder: &Path, prefix: &str, inventory: &mut Inventory) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = format!("{prefix}{}", entry.file_name().display());
        if entry.file_type()?.is_dir() {
            take_stock(&entry.path(), &format!("{name}/"), inventory)?;
        } else {
            File::options().write(true).open(entry.path())?.sync_all()?;
            inventory.insert(name, entry.metadata()?.len());
        }
    }
    Ok(())
}

fn unless_absent(removal: io::Result<()>) -> io::Result<()> {
    removal
        .or_else(|cause| if cause.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(cause) })
}

/// Copies the files that a folder's inventory lists.
#[cfg(feature = "fetch")]
pub(super) fn copy_installed(source: &Path, target: &Path) -> Result<()> {
    let inventory: Inventory = read_json(&source.join(INVENTORY))?;
    inventory.keys().try_for_each(|name| copy(&source.join(name), &target.join(name)))
}
