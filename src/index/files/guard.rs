//! Keeps an output from destroying an input, an index or a person's marks.

use std::path::Path;

use crate::error::{Error, ErrorKind, Result};
use crate::format::{self, Output, Review};
use crate::index::Snapshot;
use crate::remedy::Remedy;
use crate::store::Contents;

/// The endings of results. In a folder of texts, a file with any other is one of the texts.
const RESULTS: [&str; 4] = ["csv", "tsv", "xlsx", "jsonl"];

impl Output {
    /// Refuses a path that is one of a job's inputs, a file in an index, the name of a workbook for
    /// what is none, or a review sheet with marks that `index` lacks. Call it before long work.
    pub fn check(&self, inputs: &[&Path], index: Option<&Snapshot>) -> Result<()> {
        let undecided = self.replaced_sheet(inputs, index)?.undecided;
        if undecided.is_empty() || self.is_review_sheet {
            Ok(())
        } else {
            Err(self.has_marks("comments"))
        }
    }

    /// Says that the output will be a review sheet, which takes over the comments of the last.
    pub fn review_sheet(mut self) -> Output {
        self.is_review_sheet = true;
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
        let refuse = |what: &str| {
            let message = format!("{} is {what}; write to another place", self.path.display());
            Err(Error::new(ErrorKind::AlreadyExists, message))
        };
        let path = self.path.canonicalize().or_else(|_| std::path::absolute(&self.path));
        let path = path.unwrap_or_else(|_| self.path.clone());
        let is_index =
            |folder: &Path| Contents::of(folder).is_ok_and(|found| found == Contents::Index);
        if path.ancestors().take(3).any(is_index) {
            return refuse("inside an index");
        }
        if !path.is_file() {
            return Ok(Review::default());
        }
        let is_read = |input: &Path| {
            input == path || path.starts_with(input) && !RESULTS.contains(&&*self.extension())
        };
        if inputs.iter().filter_map(|input| input.canonicalize().ok()).any(|input| is_read(&input))
        {
            return refuse("one of the inputs");
        }
        let Some(review) = format::read_review(&path) else { return Ok(Review::default()) };
        let is_saved = |review: &Review| match index {
            _ if review.marks.is_empty() => true,
            Some(index) => index
                .consult(|ledger| ledger.review(&review.marks).map(|_| ledger.pending.is_empty()))
                .unwrap_or(false),
            None => false,
        };
        review
            .ok()
            .filter(is_saved)
            .ok_or_else(|| self.has_marks("decisions").with_remedy(Remedy::Import))
    }

    pub(super) fn has_marks(&self, kind: &str) -> Error {
        let advice = if kind == "comments" {
            "write to another file"
        } else {
            "remove it, or import it first"
        };
        let message =
            format!("{} has {kind} that are not in the index; {advice}", self.path.display());
        Error::new(ErrorKind::AlreadyExists, message)
    }
}
