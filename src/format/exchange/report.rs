//! What an import read and what it left, and what an export wrote.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::remedy::Remedy;

/// Something in a file that was skipped, or read in a way worth knowing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Remark {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) sheet: Option<String>,
    pub(super) line: u64,
    pub(super) text: String,
    #[serde(skip)]
    pub(super) remedy: Option<Remedy>,
}

impl Remark {
    /// The line or row, counted from 1. A remark on the whole file has 0.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// The settings that would have the file read otherwise.
    pub fn remedies(&self) -> &[Remedy] {
        self.remedy.as_slice()
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.sheet {
            Some(sheet) => write!(f, "sheet {sheet}, row {}: {}", self.line, self.text),
            None if self.line == 0 => f.write_str(&self.text),
            None => write!(f, "line {}: {}", self.line, self.text),
        }
    }
}

/// What one file held.
#[derive(Clone, Debug, Default, Serialize)]
pub struct ImportReport {
    pub(super) path: PathBuf,
    pub(crate) concepts: usize,
    pub(super) terms: usize,
    pub(crate) decisions: usize,
    pub(crate) remarks: Vec<Remark>,
    pub(crate) columns: Vec<String>,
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

    /// For each different header of the file's tables, a line on how its columns were read.
    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// What was skipped or not understood, in the order of the file.
    pub fn remarks(&self) -> &[Remark] {
        &self.remarks
    }
}

/// What an export wrote.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct ExportReport {
    pub(crate) concepts: usize,
    pub(crate) lines: Option<usize>,
    pub(crate) dropped: Vec<String>,
    pub(crate) left_out: usize,
}

impl ExportReport {
    /// The concepts written.
    pub fn concepts(&self) -> usize {
        self.concepts
    }

    /// The lines written, in the formats that have one for each source term: `mt` and `synonyms`.
    pub fn lines(&self) -> Option<usize> {
        self.lines
    }

    /// The number of decisions whose record was left out, since the export was not asked for
    /// [reviews](crate::Output::reviews). The terms that they approved or forbade are written.
    pub fn left_out(&self) -> usize {
        self.left_out
    }

    /// Each kind of thing that the format has no place for, with its count.
    pub fn dropped(&self) -> &[String] {
        &self.dropped
    }
}
