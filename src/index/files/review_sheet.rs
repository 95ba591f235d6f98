//! Writes review sheets, with what the index knows of each term.

use crate::error::Result;
use crate::format::{self, Output, ReviewRow};
use crate::index::answer::Origin;
use crate::index::{Alignment, Pair, Snapshot};
use crate::term::{Concept, Field, Role, Term};

impl Pair {
    /// Writes the rows of [`align`](Pair::align) or [`missing`](Pair::missing) as an xlsx or CSV
    /// sheet for a person to review, and returns their number. [`Writer::import`](crate::Writer::import)
    /// reads it back.
    ///
    /// Approved pairs are left out. A sheet whose decisions the index lacks is not replaced. The
    /// columns that reviewers added to the earlier sheet are taken over.
    pub fn write_review(&self, rows: &[Alignment], output: impl Into<Output>) -> Result<usize> {
        let is_open =
            |row: &&Alignment| row.hits.first().is_none_or(|hit| hit.origin() != Origin::Approved);
        let rows = rows.iter().filter(is_open).map(|row| {
            let languages = [&row.lang, row.hits.first().map_or(self.target(), |hit| hit.lang())];
            let suggestion = row.hits.first().map(|hit| (hit.term(), hit.confidence()));
            let concept = row.concept.as_ref();
            ReviewRow {
                concept,
                ..ReviewRow::new(&row.source, languages, suggestion, &row.runners_up)
            }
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
    format::write_review(&rows, &earlier.own_columns, output).map(|()| rows.len())
}

/// Fills in the definitions, and an example of the source term.
pub(crate) fn inform(row: &mut ReviewRow<'_>, index: &Snapshot) -> Result<()> {
    let source = Term::in_lang(row.source_lang.clone(), row.source)?;
    let target =
        row.suggestion.map(|(text, _)| Term::in_lang(row.target_lang.clone(), text)).transpose()?;
    index.consult(|ledger| {
        let definition = |concepts: &[Concept], term: &Term| {
            let all: Vec<&str> =
                concepts.iter().filter_map(|concept| concept.definition(term.lang())).collect();
            (!all.is_empty()).then(|| all.join("\n"))
        };
        let concepts = match row.concept {
            Some(concept) => vec![concept.clone()],
            None => ledger.holders(std::slice::from_ref(&source))?,
        };
        row.definition = definition(&concepts, &source);
        if let Some(target) = &target {
            row.target_definition =
                definition(&ledger.holders(std::slice::from_ref(target))?, target);
        }
        let stored = ledger.stored_as(&source)?;
        let of_concepts = concepts.iter().flat_map(|concept| &concept.fields);
        let of_concepts =
            of_concepts.filter(|field| field.lang().is_none_or(|lang| lang.accepts(source.lang())));
        let fields = stored.iter().flat_map(|term| &term.fields).chain(of_concepts);
        let value = |is_it: fn(&&Field) -> bool| {
            fields.clone().find(is_it).map(|field| field.value.clone())
        };
        row.example = value(|field| field.role() == Some(Role::Context));
        row.frequency = value(|field| field.name().eq_ignore_ascii_case("frequency"));
        Ok(())
    })
}
