//! Building a damaged index again from the records that can be read.

use std::path::Path;

use serde::Serialize;

use super::options::WriterOptions;
use crate::error::Result;
use crate::index::{CheckReport, Index};
use crate::store::{Commit, Folder, Salvage};

/// What [`WriterOptions::repair`] did. The index is sound afterwards.
#[derive(Clone, Debug, Serialize)]
pub struct RepairReport {
    found: CheckReport,
    losses: Vec<String>,
}

impl RepairReport {
    /// The state before the repair.
    pub fn found(&self) -> &CheckReport {
        &self.found
    }

    /// The concepts, terms, decisions and changes that could not be saved, and where their remains are.
    pub fn losses(&self) -> &[String] {
        &self.losses
    }
}

impl WriterOptions {
    /// Checks an index and, if it is damaged, builds it again from the records that can be read.
    /// The model is needed only for vectors that were lost.
    ///
    /// ```
    /// # use termbridge::{Index, Model, Writer};
    /// # let folder = tempfile::tempdir()?;
    /// # Writer::create(folder.path(), Model::none())?.commit()?;
    /// std::fs::remove_file(folder.path().join("manifest"))?;
    /// assert!(!Index::check(folder.path())?.is_sound());
    /// assert!(Writer::options().repair(folder.path())?.losses().is_empty());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn repair(self, path: impl AsRef<Path>) -> Result<RepairReport> {
        let path = path.as_ref();
        let folder = Folder::open(path)?;
        let found = self.threads.run(|| Index::check(path))?;
        if found.is_sound() {
            return Ok(RepairReport { found, losses: Vec::new() });
        }
        let Salvage { settings, records, vectors, readout, side_files, history, losses } =
            Salvage::read(&folder)?;
        let mut commit = Commit::empty(folder.path(), settings).with_side_files(side_files)?;
        // Salvaged records come straight from their files.
        commit.manifest.upgraded = false;
        let mut writer = self.start(folder, commit, None, path)?;
        writer.put(records.into_values().map(Ok))?;
        history.values().flatten().for_each(|line| writer.pending.history.push(line));
        (writer.known, writer.carried_readout) = (vectors, readout);
        writer.compact()?;
        Ok(RepairReport { found, losses })
    }
}
