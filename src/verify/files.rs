//! Checks translated files, and writes the findings as a sheet.

use std::sync::Arc;

use super::finding::{Finding, Verification};
use super::verifier::{Audit, SegmentOrigin, Verifier};
use crate::error::{ErrorKind, Result};
use crate::format::memory::bilingual::{self, BilingualSegment};
use crate::format::{self, Input, Output};
use crate::progress::Stage;

impl Verifier {
    /// Checks XLIFF, sdlxliff, TMX, PO and MO files, and tables in TSV, CSV, xlsx or ods.
    ///
    /// Each file is read in the languages that it states. [`Input::languages`] gives those of the source
    /// and of the translation to a file that names none, or more than two. The cost is that of
    /// [`verify`](Verifier::verify). All but workbooks and MO files are read as streams.
    ///
    /// ```no_run
    /// # use termbridge::{Index, Input};
    /// let files = [Input::new("manual.xlf"), Input::new("ui.tsv").languages(["en", "fr"])];
    /// Index::open("wind.tb")?.snapshot().verifier().verify_files(files)?.write_sheet("findings.xlsx")?;
    /// # Ok::<(), termbridge::Error>(())
    /// ```
    pub fn verify_files<I: Into<Input>>(
        &self,
        inputs: impl IntoIterator<Item = I>,
    ) -> Result<Verification> {
        let mut audit = Audit::new(self);
        for input in inputs.into_iter().map(Into::<Input>::into) {
            let (file, mut segment) = (Arc::<str>::from(input.path().to_string_lossy()), 0);
            let tally = self.progress.start(Stage::Verify, &file, None)?;
            let mut add = |BilingualSegment { line, id, texts, languages }| {
                segment += 1;
                let checker = languages.map(|languages| audit.checker(&languages)).transpose()?;
                let origin =
                    SegmentOrigin { file: Some(file.clone()), segment, line: Some(line), id };
                audit.add(origin, checker, texts).map_err(|error| format::at_line(error, line))?;
                audit.check_if_due(&tally)
            };
            bilingual::read(&input, &mut add).map_err(|error| {
                if error.kind() == ErrorKind::Cancelled { error } else { input.blame(error) }
            })?;
            audit.check(&tally)?;
        }
        audit.finish()
    }
}

/// A column of a sheet: its header, and its cell for a finding.
type Column = (&'static str, fn(&Finding) -> String);

const COLUMNS: [Column; 10] = [
    ("file", |finding| finding.file.clone().unwrap_or_default()),
    ("segment", |finding| finding.segment.to_string()),
    ("line", |finding| finding.line.map(|line| line.to_string()).unwrap_or_default()),
    ("id", |finding| finding.id.clone().unwrap_or_default()),
    ("kind", |finding| finding.kind.to_string()),
    ("term", |finding| finding.term.clone()),
    ("expected", |finding| finding.expected.join(" | ")),
    ("found", |finding| finding.found.clone().unwrap_or_default()),
    ("source text", |finding| finding.source.clone()),
    ("target text", |finding| finding.target.clone()),
];

impl Verification {
    /// Writes a row for each finding, as a workbook or as CSV. The name's ending says which.
    pub fn write_sheet(&self, output: impl Into<Output>) -> Result<()> {
        let header = COLUMNS.map(|(name, _)| name.to_owned()).to_vec();
        let row = |finding: &Finding| COLUMNS.map(|(_, cell)| cell(finding)).to_vec();
        let rows = [header].into_iter().chain(self.findings.iter().map(row));
        format::write_sheet(&Vec::from_iter(rows), &[1, 2], None, &output.into())
    }
}
