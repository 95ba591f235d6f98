//! Checks translated files.

use std::sync::Arc;

use super::audit::{Audit, SegmentOrigin};
use super::report::finding::Verification;
use super::verifier::Verifier;
use crate::error::{ErrorKind, Result};
use crate::format::memory::bilingual::{self, BilingualSegment};
use crate::format::{Bytes, Input};
use crate::progress::Stage;

impl Verifier {
    /// Checks XLIFF, sdlxliff, TMX, PO and MO files, Qt's `.ts`, Apple's `.xcstrings`, and tables in
    /// TSV, CSV, xlsx or ods. A file of one language in JSON, ARB, Android's XML or `.properties` is
    /// given as the [translation of](Input::translation_of) another.
    ///
    /// Each file is read in the languages that it states. [`Input::languages`] gives those of the source
    /// and of the translation, or that of the translation alone, to a file that does not settle them.
    /// The cost is that of [`verify`](Verifier::verify). Workbooks, MO files and files of keys are
    /// read whole, and the others as streams.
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
        let mut audit = Audit::new(&self.settings)?;
        for input in inputs.into_iter().map(Into::<Input>::into) {
            let (file, mut segment) = (Arc::<str>::from(input.path().to_string_lossy()), 0);
            let tally = self.settings.progress.start(Stage::Verify, &file, None)?;
            audit.files.push(file.to_string());
            let mut add = |BilingualSegment { line, id, texts, languages, is_waived }| {
                segment += 1;
                if is_waived {
                    audit.waive();
                    return Ok(());
                }
                let direction =
                    languages.map(|languages| audit.direction(languages)).transpose()?;
                let origin =
                    SegmentOrigin { file: Some(file.clone()), segment, line: Some(line), id };
                audit.add(origin, direction, texts)?;
                audit.check_if_due(&tally)
            };
            Bytes::open(&input)
                .and_then(|bytes| bilingual::read(bytes, &mut add))
                .and_then(|()| audit.check(&tally))
                .map_err(|error| {
                    if error.kind() == ErrorKind::Cancelled { error } else { input.blame(error) }
                })?;
        }
        audit.finish()
    }
}
