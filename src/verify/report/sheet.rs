//! Findings as a sheet.

use super::finding::{Finding, Verification};
use crate::error::Result;
use crate::format::Output;
use crate::format::findings_sheet::{self, FindingRow};

impl Verification {
    /// Writes a row for each finding, as a workbook or as CSV. The name's ending says which.
    ///
    /// What people wrote beside the findings of an earlier sheet at that path is carried over to
    /// the same findings. If some of it has no place, the call fails and that sheet stays.
    pub fn write_sheet(&self, output: impl Into<Output>) -> Result<()> {
        findings_sheet::write(self.findings.iter().map(row).collect(), &output.into())
    }
}

fn row(finding: &Finding) -> FindingRow {
    let [expected, found] = finding.cells();
    [
        finding.file.clone().unwrap_or_default(),
        finding.segment.to_string(),
        finding.line.map(|line| line.to_string()).unwrap_or_default(),
        finding.id.clone().unwrap_or_default(),
        finding.kind.to_string(),
        finding.term.clone(),
        expected,
        found,
        finding.source.clone(),
        finding.target.clone(),
    ]
}
