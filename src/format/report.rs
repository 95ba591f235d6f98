//! What an import read, and what it left.

use std::fmt;
use std::path::{Path, PathBuf};

/// Something in a file that was skipped, or read in a way worth knowing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    pub(super) sheet: Option<String>,
    pub(super) line: u64,
    pub(super) text: String,
}

impl Remark {
    /// The line or row, counted from 1.
    pub fn line(&self) -> u64 {
        self.line
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.sheet {
            Some(sheet) => write!(f, "sheet {sheet}, row {}: {}", self.line, self.text),
            None => write!(f, "line {}: {}", self.line, self.text),
        }
    }
}

/// What one file held.
#[derive(Clone, Debug, Default)]
pub struct ImportReport {
    pub(super) path: PathBuf,
    pub(super) concepts: usize,
    pub(super) terms: usize,
    pub(super) decisions: usize,
    pub(super) remarks: Vec<Remark>,
}

impl ImportReport {
    /// The file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The concepts read.
    pub fn concepts(&self) -> usize {
        self.concepts
    }

    /// The terms read, in concepts or unpaired.
    pub fn terms(&self) -> usize {
        self.terms
    }

    /// The acceptances and rejections read.
    pub fn decisions(&self) -> usize {
        self.decisions
    }

    /// What was skipped or not understood, in the order of the file.
    pub fn remarks(&self) -> &[Remark] {
        &self.remarks
    }
}
