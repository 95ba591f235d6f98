//! Checking an index, and repairing it.

use std::path::Path;

use super::{Index, WriterOptions};
use crate::error::Result;
use crate::rank;
use crate::store::{self, Commit, Folder, Salvage};

/// What [`Index::check`] found.
#[derive(Clone, Debug)]
pub struct CheckReport {
    faults: Vec<String>,
}

impl CheckReport {
    /// Whether nothing is wrong.
    pub fn is_sound(&self) -> bool {
        self.faults.is_empty()
    }

    /// Each damaged file, with what is wrong in it.
    pub fn faults(&self) -> &[String] {
        &self.faults
    }
}

/// What [`WriterOptions::repair`] did. The index is sound afterwards.
#[derive(Clone, Debug)]
pub struct RepairReport {
    found: CheckReport,
    losses: Vec<String>,
}

impl RepairReport {
    /// The state before the repair.
    pub fn found(&self) -> &CheckReport {
        &self.found
    }

    /// The concepts, terms and decisions that could not be saved, and where their remains are.
    pub fn losses(&self) -> &[String] {
        &self.losses
    }
}

impl Index {
    /// Reads every byte of an index, and verifies its checksums and invariants. It needs no model
    /// and no write access, and can run beside a writer.
    pub fn check(path: impl AsRef<Path>) -> Result<CheckReport> {
        let rankings = |commit: &Commit| {
            commit.manifest.ranked.iter().try_for_each(|pair| rank::verify(commit, pair))
        };
        let faults = store::audit(path.as_ref(), rankings)?;
        Ok(CheckReport { faults: faults.iter().map(|fault| fault.cause().to_owned()).collect() })
    }
}

impl WriterOptions {
    /// Checks an index and, if it is damaged, builds it again from the records that can be read.
    /// The model is needed only for vectors that were lost.
    pub fn repair(self, path: impl AsRef<Path>) -> Result<RepairReport> {
        let path = path.as_ref();
        let folder = Folder::open(path)?;
        let found = self.threads.run(|| Index::check(path))?;
        if found.is_sound() {
            return Ok(RepairReport { found, losses: Vec::new() });
        }
        let Salvage { settings, records, vectors, passages, losses } = Salvage::read(&folder)?;
        let commit = Commit::empty(folder.path(), settings).with_passages(passages)?;
        let mut writer = self.start(folder, commit, None, path)?;
        writer.put(records)?;
        writer.known = vectors;
        writer.compact()?;
        Ok(RepairReport { found, losses })
    }
}
