//! Checks translated files, and writes the findings as a sheet.

use std::sync::Arc;

use super::finding::{Finding, Verification};
use super::verifier::{Audit, SegmentOrigin, Verifier};
use crate::error::{ErrorKind, Result};
use crate::format::findings_sheet::{self, FindingRow};
use crate::format::memory::bilingual::{self, BilingualSegment};
use crate::format::{Input, Output};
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
                audit.add(origin, checker, texts)?;
                audit.check_if_due(&tally)
            };
            bilingual::read(&input, &mut add).and_then(|()| audit.check(&tally)).map_err(
                |error| {
                    if error.kind() == ErrorKind::Cancelled { error } else { input.blame(error) }
                },
            )?;
        }
        audit.finish()
    }
}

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
    [
        finding.file.clone().unwrap_or_default(),
        finding.segment.to_string(),
        finding.line.map(|line| line.to_string()).unwrap_or_default(),
        finding.id.clone().unwrap_or_default(),
        finding.kind.to_string(),
        finding.term.clone(),
        finding.expected.join(" | "),
        finding.found.clone().unwrap_or_default(),
        finding.source.clone(),
        finding.target.clone(),
    ]
}
