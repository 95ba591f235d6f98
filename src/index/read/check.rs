//! Checking an index.

use std::path::Path;

use serde::Serialize;

use super::reader::Index;
use crate::error::Result;
use crate::rank;
use crate::store::{self, Commit};

/// What [`Index::check`] found.
#[derive(Clone, Debug, Serialize)]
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

impl Index {
    /// Reads every byte of an index, and verifies its checksums and invariants. A check needs no
    /// model and no write access, and can run beside a writer.
    ///
    /// ```
    /// # use termbridge::{Index, Model, Writer};
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("wind.tb");
    /// # Writer::create(&path, Model::none())?.commit()?;
    /// assert!(Index::check(&path)?.is_sound());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn check(path: impl AsRef<Path>) -> Result<CheckReport> {
        let rankings = |commit: &Commit| {
            commit.manifest.ranked.iter().try_for_each(|pair| rank::verify(commit, pair))
        };
        let faults = store::audit(path.as_ref(), rankings)?;
        Ok(CheckReport { faults: faults.iter().map(|fault| fault.cause().to_owned()).collect() })
    }
}
