//! An index's directory as a writer holds it: the lock, the commit point and the clean-up.
//!
//! A new index is made in a staging folder, and renamed. Windows allows that only if no file inside
//! is open or mapped, so until then the lock is a file beside the folder.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{io, thread};

use super::lock::Lock;
use crate::error::{Error, ErrorKind, IoContext, Result};
use crate::remedy::Remedy;
use crate::store::commit::Commit;
use crate::store::contents::{CHECKPOINT, Contents, LOCK, UNFINISHED, list};
use crate::store::file::disk;
use crate::store::file::kind::FileKind;
use crate::store::manifest::{self, MANIFEST, Manifest, NEXT_MANIFEST};

/// Where a repair keeps the files that it could not read whole.
const SET_ASIDE: &str = "damaged";
/// The folder inside an index where a concurrent compaction is written. That folder is never
/// published as an index of its own.
const WORKSHOP: &str = "compacting";
/// What the names of a new index's folder and lock end in, until its first commit.
const STAGING: &str = ".partial";
const STAGING_LOCK: &str = ".partial.lock";

/// The right to change an index.
#[derive(Debug)]
pub(crate) struct Folder {
    path: PathBuf,
    /// Where a new index moves once it is whole.
    destination: Option<PathBuf>,
    lock: Lock,
}

impl Folder {
    /// Takes an existing index.
    pub fn open(path: &Path) -> Result<Folder> {
        match Contents::of(path)? {
            Contents::Index => Folder::lock(absolute(path)?, path),
            _ => Err(manifest::not_an_index(path)),
        }
    }

    /// Takes a place for a new index. A path that does not exist appears only with the first commit.
    pub fn create(path: &Path, replace: bool) -> Result<Folder> {
        let permit = |place: &Path| {
            let refusal =
                |why| Error::new(ErrorKind::AlreadyExists, format!("{} {why}", place.display()));
            match Contents::of(place)? {
                Contents::Foreign => Err(refusal(
                    "exists and is not an index, so it is left alone; choose another path",
                )),
                Contents::Index if !replace && place == path => {
                    let refusal = refusal("is already an index; extend it or replace it");
                    Err(refusal.with_remedy(Remedy::Import).with_remedy(Remedy::Replace))
                }
                contents => Ok(contents),
            }
        };
        let destination = absolute(path)?;
        let folder = if permit(path)? == Contents::Missing {
            let staging = beside(&destination, STAGING);
            fs::create_dir_all(staging.parent().unwrap_or(&staging)).cannot("create", path)?;
            // First, so that a second writer opens nothing in a folder that is about to move.
            let lock = Lock::take(beside(&destination, STAGING_LOCK), path)?;
            permit(&staging)?;
            fs::create_dir_all(&staging).cannot("create", path)?;
            Folder { path: staging, destination: Some(destination), lock }
        } else {
            Folder::lock(destination, path)?
        };
        // Another writer may have finished between the first look and the lock.
        if permit(path)? != Contents::Index {
            let marker = folder.path.join(UNFINISHED);
            File::create(&marker).cannot("create", &marker)?;
        } else if let Some(destination) = folder.destination.clone() {
            drop(folder);
            return Folder::lock(destination, path);
        }
        Ok(folder)
    }

    /// Takes a place inside an index where a segment can be written without the index's lock.
    pub fn workshop(index: &Path) -> Result<Folder> {
        Folder::create(&index.join(WORKSHOP), false)
    }

    /// Moves a manifest's segments in from a workshop, under new numbers, and opens them. They
    /// count only once they are published. Nothing may have them mapped in the workshop.
    pub fn adopt(&self, workshop: &Folder, mut manifest: Manifest) -> Result<Commit> {
        for (entry, number) in manifest.segments.iter_mut().zip(self.next_segment()?..) {
            for part in entry.files.keys() {
                let made = part.path(&workshop.path, entry.number);
                disk::rename(&made, &part.path(&self.path, number))?;
            }
            entry.number = number;
        }
        Commit::assemble(&self.path, manifest, None)
    }

    fn lock(path: PathBuf, shown: &Path) -> Result<Folder> {
        let lock = Lock::take(path.join(LOCK), shown)?;
        // The index may have arrived a moment ago, with a writer that still has the lock beside it.
        let outer = beside(&fs::canonicalize(&path).unwrap_or_else(|_| path.clone()), STAGING_LOCK);
        match outer.exists().then(|| Lock::take(outer, shown)) {
            Some(Err(error)) if error.kind() == ErrorKind::Locked => Err(error),
            _ => Ok(Folder { path, destination: None, lock }),
        }
    }

    /// Where the files are now.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Where a writer may keep temporary files open. A staging folder could not move with them in it.
    pub fn scratch_place(&self) -> &Path {
        self.destination.as_deref().and_then(Path::parent).unwrap_or(&self.path)
    }

    /// The segment files that are present, whether or not a commit names them.
    pub(crate) fn parts(&self) -> Result<BTreeSet<(u64, FileKind)>> {
        let names = list(&self.path).cannot("list", &self.path)?;
        Ok(names.iter().filter_map(|name| FileKind::parse(name)).collect())
    }

    /// A segment number that no file has.
    pub fn next_segment(&self) -> Result<u64> {
        Ok(self.parts()?.last().map_or(0, |&(number, _)| number) + 1)
    }

    /// Copies a file to where no commit removes it, and returns the folder that it is in.
    pub(crate) fn set_aside(&self, file: &Path) -> Result<PathBuf> {
        let folder = self.path.join(SET_ASIDE);
        let copy = folder.join(file.file_name().unwrap_or_default());
        disk::attempt("write", &copy, || {
            fs::create_dir_all(&folder)?;
            let mut output = File::create(&copy)?;
            io::copy(&mut File::open(file)?, &mut output)?;
            output.sync_all()
        })?;
        disk::sync_directory(&folder)?;
        Ok(folder)
    }

    /// Makes the commit the index's own, and returns the published commit. Its files must be synced
    /// already. Nothing but this commit may have the files of a new index mapped.
    pub fn publish(&mut self, mut commit: Commit) -> Result<Commit> {
        let staged = commit.manifest.stage(&self.path)?;
        disk::sync_directory(&self.path)?;
        disk::rename(&staged, &self.path.join(MANIFEST))?;
        disk::sync_directory(&self.path)?;
        if let Some(destination) = self.destination.clone() {
            drop(commit);
            self.move_to(destination)?;
            return Commit::open(&self.path, None);
        }
        commit.path.clone_from(&self.path);
        Ok(commit)
    }

    /// Whatever fails, one of the two locks is still held, and either keeps other writers out.
    fn move_to(&mut self, destination: PathBuf) -> Result<()> {
        disk::rename(&self.path, &destination)?;
        (self.path, self.destination) = (destination, None);
        disk::sync_directory(self.path.parent().unwrap_or(&self.path))?;
        self.lock = loop {
            match Lock::take(self.path.join(LOCK), &self.path) {
                // Its holder is about to find the lock beside the folder, and give way.
                Err(error) if error.kind() == ErrorKind::Locked => {
                    thread::sleep(Duration::from_millis(1));
                }
                taken => break taken?,
            }
        };
        Ok(())
    }

    /// Removes what the published manifest has no use for. Drop the previous commit first, since
    /// Windows removes no file that is mapped.
    pub fn tidy(&self, manifest: &Manifest) {
        let is_named = |number| manifest.numbers().any(|named| named == number);
        self.sweep(|name| match FileKind::parse(name) {
            Some((number, _)) => !is_named(number),
            None => [UNFINISHED, CHECKPOINT].contains(&name),
        });
    }

    /// Removes the files of a commit that failed, which are numbered from `first`, unless it got as
    /// far as being published.
    pub fn abandon(&self, first: u64) {
        let published = match Manifest::read(&self.path) {
            Ok(manifest) => manifest.numbers().any(|number| number >= first),
            Err(error) => error.kind() == ErrorKind::Io,
        };
        if !published {
            self.sweep(|name| {
                name == NEXT_MANIFEST
                    || FileKind::parse(name).is_some_and(|(number, _)| number >= first)
            });
        }
    }

    /// Unix keeps an unlinked file for the readers that map it. Windows refuses to remove it, and
    /// a later commit tries again.
    fn sweep(&self, is_garbage: impl Fn(&str) -> bool) {
        for name in list(&self.path).unwrap_or_default().iter().filter(|name| is_garbage(name)) {
            let _ = fs::remove_file(self.path.join(name));
        }
    }
}

impl Drop for Folder {
    /// Leaves nothing of an index that was never committed, except vectors worth resuming from.
    fn drop(&mut self) {
        let staged = self.destination.is_some();
        if !staged && !matches!(Contents::of(&self.path), Ok(Contents::Vacant)) {
            return;
        }
        let is_resumable = self.path.join(CHECKPOINT).exists();
        self.sweep(|name| {
            FileKind::parse(name).is_some() || [MANIFEST, NEXT_MANIFEST].contains(&name)
        });
        if !is_resumable {
            let _ = fs::remove_file(self.path.join(UNFINISHED));
            if staged {
                let _ = fs::remove_dir(&self.path);
            }
        }
    }
}

/// A hidden name next to an index's.
fn beside(index: &Path, ending: &str) -> PathBuf {
    let mut name = OsString::from(".");
    name.extend([index.file_name().unwrap_or_default(), ending.as_ref()]);
    index.with_file_name(name)
}

/// Keeps a writer on its index if the host changes its working directory.
fn absolute(path: &Path) -> Result<PathBuf> {
    Ok(std::path::absolute(path).cannot("find", path)?.components().collect())
}
