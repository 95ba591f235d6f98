//! Keeps an output from destroying an input, an index or a person's marks.

use std::path::{Path, PathBuf};

use super::reading::FileReading;
use crate::error::{Error, ErrorKind, Result};
use crate::format::{self, Input, Output, Review, findings_sheet};
use crate::index::{Index, Snapshot};
use crate::remedy::Remedy;

/// The endings of results. In a folder of texts, a file with any other is one of the texts.
const RESULTS: [&str; 4] = ["csv", "tsv", "xlsx", "jsonl"];
const UNREADABLE: &str = "cannot be read, and may be a review sheet with decisions that are not in the \
    index; import it if it is one and then remove it, or write to another file";

impl Output {
    /// Checks that writing to this output would do no harm. Call this before long work. The check
    /// refuses one of the job's `inputs`, a file inside an index, a workbook's name for an output
    /// that is no workbook, a review sheet with marks that `index` lacks, and a marked sheet of
    /// findings. A file that may be a review sheet and cannot be read is refused too.
    ///
    /// ```
    /// # let folder = tempfile::tempdir()?;
    /// # let glossary = folder.path().join("glossary.csv");
    /// std::fs::write(&glossary, "en,fr\nhub,moyeu")?;
    /// assert!(termbridge::Output::new(&glossary).check(&[&glossary], None).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn check(&self, inputs: &[&Path], index: Option<&Snapshot>) -> Result<()> {
        let undecided = self.replaced_sheet(inputs, index)?.undecided;
        if undecided.is_empty() || self.is_review_sheet { Ok(()) } else { Err(self.has_comments()) }
    }

    /// Says that the output will be a review sheet, which takes over the comments of the sheet
    /// that it replaces.
    pub fn review_sheet(mut self) -> Output {
        self.is_review_sheet = true;
        self
    }

    /// Says that the output will be a sheet of findings, which takes over the marks of the one that
    /// it replaces.
    pub fn findings_sheet(mut self) -> Output {
        self.is_findings_sheet = true;
        self
    }

    /// Checks the path, and gives what is written on the review sheet that is there, if any.
    pub(super) fn replaced_sheet(
        &self,
        inputs: &[&Path],
        index: Option<&Snapshot>,
    ) -> Result<Review> {
        if self.path == Path::new("-") {
            return Ok(Review::default());
        }
        self.require_fit(&self.format_name())?;
        let path = self.path.canonicalize().or_else(|_| std::path::absolute(&self.path));
        let path = path.unwrap_or_else(|_| self.path.clone());
        if path.ancestors().take(3).any(Index::exists) {
            return Err(self.refusal("is inside an index; write to another place"));
        }
        if !path.is_file() {
            return Ok(Review::default());
        }
        let is_read = |input: PathBuf| {
            input == path || path.starts_with(input) && !RESULTS.contains(&&*self.extension())
        };
        if inputs.iter().filter_map(|input| input.canonicalize().ok()).any(is_read) {
            return Err(self.refusal("is one of the inputs; write to another place"));
        }
        let review = format::read_review(&path).map_err(|_| self.refusal(UNREADABLE))?;
        if !self.is_findings_sheet
            && findings_sheet::has_marks(&path).map_err(|_| self.refusal(UNREADABLE))?
        {
            return Err(
                self.refusal("is a sheet of findings that has marks; write to another file")
            );
        }
        let is_saved = |index: &Snapshot| {
            index.consult(|ledger| {
                let mut reading = FileReading::new(&Input::new(&path));
                ledger.review(&review, &mut reading)?;
                reading.finish(ledger).map(|_| ledger.pending.is_empty())
            })
        };
        let is_blank = review.marks.is_empty() && review.definitions.is_empty();
        if is_blank || index.is_some_and(|index| is_saved(index).unwrap_or(false)) {
            return Ok(review);
        }
        let unsaved = "has decisions that are not in the index; remove it, or import it first";
        Err(self.refusal(unsaved).with_remedy(Remedy::Import))
    }

    pub(super) fn has_comments(&self) -> Error {
        self.refusal("has comments that are not in the index; write to another file")
    }

    fn refusal(&self, reason: &str) -> Error {
        Error::new(ErrorKind::AlreadyExists, format!("{} {reason}", self.path.display()))
    }
}
