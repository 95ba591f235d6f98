//! Rows of cells to concepts, whatever file they came from.

mod header;

use std::collections::HashMap;

use self::header::{Column, Header, Holds};
use super::text::at_line;
use super::{Imported, Input};
use crate::error::{Error, Result};
use crate::term::{Concept, Field, Record, Status, Term, key};

/// The rows that are looked at to find the header and to settle an ambiguous column.
const SAMPLE_ROWS: usize = 200;

#[derive(Clone, Debug)]
pub(super) struct Row {
    pub line: u64,
    pub cells: Vec<String>,
}

impl Row {
    fn filled(&self) -> impl Iterator<Item = (usize, &str)> {
        self.cells
            .iter()
            .map(|cell| cell.trim())
            .enumerate()
            .filter(|(_, cell)| !key::is_blank(cell))
    }
}

/// How much these rows look like a glossary: the columns understood, then the rows that were split.
pub(super) fn fitness(rows: &[Row], input: &Input) -> (usize, usize) {
    (header::fitness(rows, input), rows.iter().filter(|row| row.filled().count() > 1).count())
}

pub(super) fn read(
    rows: impl Iterator<Item = Result<Row>>,
    input: &Input,
    imported: &mut Imported,
) -> Result<()> {
    let mut rows =
        rows.filter(|row| row.as_ref().map_or(true, |row| row.filled().next().is_some()));
    let mut sample = rows.by_ref().take(SAMPLE_ROWS).collect::<Result<Vec<Row>>>()?;
    let header = Header::find(&sample, input)?;
    for title in sample.drain(..header.rows).take(header.rows.saturating_sub(1)) {
        imported.remark(title.line, "skipped, as it stands above the header");
    }
    let (mut concepts, mut by_id) = (Vec::<Concept>::new(), HashMap::new());
    for row in sample.into_iter().map(Ok).chain(rows) {
        let row = row?;
        if header.is_repeated_by(&row) {
            imported.remark(row.line, "skipped, as it repeats the header");
            continue;
        }
        let concept =
            concept(&row, &header.columns, imported).map_err(|error| at_line(error, row.line))?;
        match concept.id().and_then(|id| by_id.get(id)) {
            Some(&at) => merge(&mut concepts[at], concept),
            None if concept.terms.is_empty() => {
                imported.remark(row.line, "skipped, as it has no term")
            }
            None => {
                by_id.extend(concept.id.clone().map(|id| (id, concepts.len())));
                concepts.push(concept);
            }
        }
    }
    concepts.into_iter().for_each(|concept| imported.push(Record::Concept(concept)));
    Ok(())
}

fn concept(row: &Row, columns: &[Column], imported: &mut Imported) -> Result<Concept> {
    let mut concept = Concept::new();
    let mut terms: Vec<Option<Term>> = vec![None; columns.len()];
    for (at, cell) in row.filled() {
        match columns.get(at).map(|column| &column.holds) {
            Some(Holds::Term(lang)) => terms[at] = Some(Term::in_lang(lang.clone(), cell)?),
            Some(_) => {}
            None => {
                let message = format!(
                    "{cell:?} lies past the last column; name its column, or quote the cell that holds a separator"
                );
                return Err(Error::invalid(message));
            }
        }
    }
    for (at, cell) in row.filled() {
        let Column { name, holds } = &columns[at];
        match holds {
            Holds::Term(_) | Holds::Nothing => {}
            Holds::Id => concept.id = Some(cell.to_owned()),
            Holds::Field { lang, role } => {
                let field = Field::new(name, cell);
                let field = lang.iter().cloned().fold(field, Field::with_lang);
                concept.fields.push(role.iter().copied().fold(field, Field::with_role));
            }
            Holds::Status { of } => {
                let status = cell.parse::<Status>();
                if status.is_err() {
                    imported.remark(
                        row.line,
                        format!("the status {cell:?} is not known, and is kept as a field"),
                    );
                }
                terms[*of] = terms[*of].take().map(|term| match status {
                    Ok(status) => term.with_status(status),
                    Err(_) => term.with_field(Field::new(name, cell)),
                });
            }
        }
    }
    concept.terms = terms.into_iter().flatten().collect();
    Ok(concept)
}

/// Rows with one id are one concept, and each adds its synonyms.
fn merge(concept: &mut Concept, more: Concept) {
    fn extend<T: PartialEq>(items: &mut Vec<T>, more: Vec<T>) {
        let new: Vec<T> = more.into_iter().filter(|item| !items.contains(item)).collect();
        items.extend(new);
    }
    extend(&mut concept.terms, more.terms);
    extend(&mut concept.fields, more.fields);
}
