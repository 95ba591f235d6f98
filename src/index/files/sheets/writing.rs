//! Writes review sheets, with what the index knows of each term.

use crate::error::Result;
use crate::format::{self, Output, ReviewRow};
use crate::index::answer::Origin;
use crate::index::{Alignment, Pair, Snapshot};
use crate::term::Term;

impl Pair {
    /// Writes the rows of [`align`](Pair::align) or [`missing`](Pair::missing) as an xlsx or CSV
    /// sheet for a person to review, and returns their number. [`Writer::import`](crate::Writer::import)
    /// reads it back.
    ///
    /// Approved pairs are left out. A sheet whose decisions the index lacks is not replaced. The
    /// columns that reviewers added to the earlier sheet are taken over.
    ///
    /// ```
    /// # use termbridge::{Model, Writer};
    /// # let folder = tempfile::tempdir()?;
    /// # let mut writer = Writer::create(folder.path().join("wind.tb"), Model::none())?;
    /// writer.add_terms("en", ["anemometer"])?;
    /// writer.add_terms("fr", ["anémomètre"])?;
    /// writer.commit()?;
    ///
    /// let en_fr = writer.snapshot().pair("en", "fr")?;
    /// let sheet = termbridge::Output::new(folder.path().join("review.xlsx"));
    /// en_fr.write_review(&en_fr.align()?, sheet)?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn write_review(&self, rows: &[Alignment], output: impl Into<Output>) -> Result<usize> {
        let rows = rows.iter().filter(|row| row.origin != Some(Origin::Approved)).map(|row| {
            let languages = [&row.lang, row.hits.first().map_or(self.target(), |hit| hit.lang())];
            let suggestion = row.hits.first().map(|hit| (hit.term(), hit.confidence()));
            let bare = ReviewRow::new(&row.source, languages, suggestion, &row.runners_up);
            ReviewRow { concept: row.concept.as_ref(), ..bare }
        });
        write_review(rows.collect(), &output.into(), Some(&self.shared.snapshot))
    }
}

/// Writes a review sheet with what the index knows of each row, and returns the number of rows.
pub(crate) fn write_review(
    mut rows: Vec<ReviewRow<'_>>,
    output: &Output,
    index: Option<&Snapshot>,
) -> Result<usize> {
    let earlier = output.replaced_sheet(&[], index)?;
    for (_, source, comments) in earlier.undecided {
        let row = rows.iter_mut().find(|row| row.source == source);
        row.ok_or_else(|| output.has_comments())?.comments.extend(comments);
    }
    if let Some(index) = index {
        rows.iter_mut().try_for_each(|row| inform(row, index))?;
    }
    let as_of = index.map_or(Ok(0), Snapshot::last_change)?;
    format::write_review(&rows, &earlier.own_columns, as_of, output).map(|()| rows.len())
}

/// Fills in the definitions, and an example of the source term.
fn inform(row: &mut ReviewRow<'_>, index: &Snapshot) -> Result<()> {
    let notes =
        index.notes_on(&Term::in_lang(row.source_lang.clone(), row.source)?, row.concept)?;
    (row.example, row.frequency) = (notes.example(), notes.frequency());
    row.definition = notes.definition;
    if let Some((text, _)) = row.suggestion {
        let target = Term::in_lang(row.target_lang.clone(), text)?;
        row.target_definition = index.definition_of(&target)?;
    }
    Ok(())
}
