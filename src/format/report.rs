//! What an import read, and what it left.

use std::fmt;
use std::path::{Path, PathBuf};

use super::Input;
use crate::term::Record;

/// Something in a file that was skipped, or read in a way worth knowing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    line: u64,
    text: String,
}

impl Remark {
    /// The line or row, counted from 1.
    pub fn line(&self) -> u64 {
        self.line
    }
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.text)
    }
}

/// What one file held.
#[derive(Clone, Debug, Default)]
pub struct ImportReport {
    path: PathBuf,
    concepts: usize,
    terms: usize,
    remarks: Vec<Remark>,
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

    /// What was skipped or not understood, in the order of the file.
    pub fn remarks(&self) -> &[Remark] {
        &self.remarks
    }
}

/// The records of one file.
pub(crate) struct Imported {
    pub records: Vec<Record>,
    pub report: ImportReport,
    source: String,
}

impl Imported {
    pub(super) fn new(input: &Input) -> Imported {
        let report = ImportReport { path: input.path().to_owned(), ..Default::default() };
        Imported { records: Vec::new(), report, source: input.source_name() }
    }

    pub(super) fn push(&mut self, mut record: Record) {
        if let Record::Concept(concept) = &mut record {
            concept.source.get_or_insert_with(|| self.source.clone());
            self.report.concepts += 1;
        }
        self.report.terms += record.listed_terms().len();
        self.records.push(record);
    }

    pub(super) fn remark(&mut self, line: u64, text: impl Into<String>) {
        self.report.remarks.push(Remark { line, text: text.into() });
    }
}
