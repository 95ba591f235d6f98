//! Rows of cells to concepts and back, whatever file they are in.

mod cell;
mod column;
pub(super) mod decisions;
mod header;
mod headless;
mod label;
mod layout;
pub(crate) mod row;
mod write;

use std::collections::{HashMap, HashSet};

#[cfg(feature = "corpus")]
pub(in crate::format) use header::cells_in;
pub(super) use header::names_no_language;
pub(crate) use row::MOST_TITLE_ROWS;
pub(crate) use write::Grid;

use self::column::{Column, ColumnLanguage, Holds};
use self::header::Header;
use self::row::{Row, Sheet};
use crate::error::{Error, Result};
use crate::format::io::text::AtLine;
use crate::format::{Imported, Input};
use crate::remedy::Remedy;
use crate::term::{Concept, Field, Term, limits};

/// The rows that are looked at to find the header and to settle an ambiguous column.
const SAMPLE_ROWS: usize = 200;

/// How much these rows look like a glossary: the columns understood, then the rows that were split.
pub(super) fn fitness(rows: &[Row], input: &Input) -> (usize, usize) {
    if rows.iter().any(|row| row.cells.len() > limits::COLUMNS.most) {
        return (0, rows.len() + 1);
    }
    let review = rows.iter().find(|row| decisions::is_header(row, input));
    (
        review.map_or_else(|| header::fitness(rows, input), |row| row.cells.len()),
        rows.iter().filter(|row| row.filled().count() > 1).count(),
    )
}

/// Whether a header among these rows names languages, or is that of a review sheet.
pub(super) fn is_glossary(rows: &[Row], input: &Input) -> bool {
    fitness(rows, input).0 > 0
}

/// Whether one of the first rows is the header of a review sheet.
pub(crate) fn has_review_header(rows: &[Row], input: &Input) -> bool {
    rows.iter().take(SAMPLE_ROWS).any(|row| decisions::is_header(row, input))
}

/// What makes rows one concept.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Bond {
    Id(Option<String>, String),
    /// The place under the header, on sheets that have no ids.
    Position(u64),
}

#[derive(Default)]
pub(super) struct Table {
    concepts: Vec<(u64, Concept)>,
    bonds: HashMap<Bond, usize>,
    /// The last position on the sheets that have no ids.
    extent: Option<u64>,
    /// The header for each list of keys that a row has brought.
    keyed: HashMap<Vec<String>, Header>,
}

impl Table {
    /// Imports a table whose concepts go on in no other.
    pub fn read_whole(
        rows: impl Iterator<Item = Result<Row>>,
        imported: &mut Imported,
    ) -> Result<()> {
        let mut table = Table::default();
        table.read(rows, None, imported).map(|()| table.finish(imported))
    }

    pub fn read(
        &mut self,
        rows: impl Iterator<Item = Result<Row>>,
        sheet: Option<&Sheet>,
        imported: &mut Imported,
    ) -> Result<()> {
        let mut rows = rows.filter(|row| !row.as_ref().is_ok_and(Row::is_blank)).peekable();
        // The sample stops before a fault, so that a review sheet with one is still known as a sheet.
        let sound = std::iter::from_fn(|| rows.next_if(Result::is_ok)?.ok());
        let mut sample: Vec<Row> = sound.take(SAMPLE_ROWS).collect();
        for row in &sample {
            limits::COLUMNS.check(row.cells.len()).at_line(row.line)?;
        }
        let is_header = |row: &Row| decisions::is_header(row, &imported.input);
        if let Some(at) = sample.iter().take(MOST_TITLE_ROWS + 1).position(is_header) {
            let body = sample.split_off(at + 1).into_iter().map(Ok).chain(rows);
            return decisions::read(&sample[at], body, imported);
        }
        decisions::refuse_headless(&sample, imported)?;
        rows.next_if(Result::is_err).transpose()?;
        let header = Header::find(&sample, sheet, imported)?;
        imported.lossy_format.get_or_insert("csv");
        let described = header.describe();
        if !imported.report.columns.contains(&described) {
            imported.report.columns.push(described);
        }
        let (languages, fields) = imported.columns.get_or_insert_default();
        for Column { name, holds } in &header.columns {
            match holds {
                Holds::Term(ColumnLanguage::Fixed(lang)) => languages.push(lang.clone()),
                Holds::Field(..) | Holds::Status(_) => {
                    fields.push(Field::new(label::field_name(name), ""))
                }
                _ => {}
            }
        }
        let top = header.rows.checked_sub(1).map_or(0, |at| sample[at].line);
        for title in sample.drain(..header.rows).take(header.titles) {
            imported.remark(title.line, "skipped, as it stands above the header");
        }

        let (is_by_position, mut last) = (sheet.is_some() && !header.has_id(), None);
        for row in sample.into_iter().map(Ok).chain(rows) {
            let row = row?;
            if header.is_repeated_by(&row) {
                imported.remark(row.line, "skipped, as it repeats the header");
                continue;
            }
            let concept = concept(&row, &header, imported).at_line(row.line)?;
            last = match bond(&concept) {
                _ if is_by_position => Some(Bond::Position(row.line.saturating_sub(top))),
                // People write an id once for all its terms, or merge its cells.
                None if header.is_row_a_term => last,
                own => own,
            };
            self.add(row.line, concept, last.clone());
        }
        if let Some(Bond::Position(end)) = last
            && *self.extent.get_or_insert(end) != end
        {
            return Err(Error::invalid(
                "its rows do not line up with those of the other languages; give every sheet an id column",
            ));
        }
        Ok(())
    }

    /// Reads a row that brings its own header, as a JSON object does.
    pub fn read_keyed(
        &mut self,
        keys: Vec<String>,
        row: Row,
        imported: &mut Imported,
    ) -> Result<()> {
        limits::COLUMNS.check(keys.len())?;
        if !self.keyed.contains_key(&keys) {
            self.keyed.insert(keys.clone(), Header::of_keys(&keys, imported)?);
        }
        let concept = concept(&row, &self.keyed[&keys], imported)?;
        let bond = bond(&concept);
        self.add(row.line, concept, bond);
        Ok(())
    }

    fn add(&mut self, line: u64, concept: Concept, bond: Option<Bond>) {
        let at = bond.map(|bond| *self.bonds.entry(bond).or_insert(self.concepts.len()));
        match at.and_then(|at| self.concepts.get_mut(at)) {
            Some((_, earlier)) => {
                earlier.terms.extend(concept.terms);
                earlier.fields.extend(concept.fields);
            }
            None => self.concepts.push((line, concept)),
        }
    }

    pub fn finish(self, imported: &mut Imported) {
        for (line, mut concept) in self.concepts {
            // The rows of one concept repeat each other.
            let (mut terms, mut fields) = (HashSet::new(), HashSet::new());
            let qualified = concept.terms.iter().filter(|term| term.status().is_some());
            let qualified: HashSet<_> =
                qualified.map(|term| (term.lang().clone(), term.text().to_owned())).collect();
            concept.terms.retain(|term| {
                let is_barer = term.status().is_none()
                    && qualified.contains(&(term.lang().clone(), term.text().to_owned()));
                !is_barer && terms.insert(term.clone())
            });
            concept.fields.retain(|field| fields.insert(field.clone()));
            imported.concept(line, concept);
        }
    }
}

fn bond(concept: &Concept) -> Option<Bond> {
    concept.id.clone().map(|id| Bond::Id(concept.source.clone(), id))
}

fn concept(row: &Row, header: &Header, imported: &mut Imported) -> Result<Concept> {
    let (columns, splits) = (&header.columns, imported.input.splits_cells && !header.is_of_keys);
    let lang = |language: &ColumnLanguage, imported: &mut Imported| match language {
        ColumnLanguage::Fixed(lang) => Ok(lang.clone()),
        ColumnLanguage::InColumn(at) => imported.lang(row.cell(*at)),
    };
    let mut terms: Vec<Vec<Term>> = vec![Vec::new(); columns.len().min(row.cells.len())];
    for (at, cell) in row.filled() {
        let Some(Column { holds, .. }) = columns.get(at) else {
            let advice = "name its column, or quote the cell that holds a separator";
            let cell = format!("{cell:.60}");
            return Err(Error::invalid(format!("{cell:?} lies past the last column; {advice}")));
        };
        let Holds::Term(language) = holds else { continue };
        let lang = lang(language, imported)?;
        let texts = if splits { cell::terms(cell) } else { vec![cell.to_owned()] };
        if texts.len() > 1 {
            let remark = match cell.contains('|') {
                true => "here and below, | parts the terms of a cell; keep it",
                false => "here and below, / parts two forms of one term; keep it",
            };
            imported.advise_once(row.line, remark, Remedy::WholeCells);
        }
        for text in texts {
            terms[at].push(Term::in_lang(lang.clone(), &text)?);
        }
    }

    let mut concept = Concept::new();
    for (at, cell) in row.filled() {
        let Column { name, holds } = &columns[at];
        if let Some(status) = label::status_of_column(name) {
            terms[at].iter_mut().for_each(|term| term.set_status(Some(status)));
        }
        imported.repeat(name.len())?;
        let mut field = Field::new(label::field_name(name), cell);
        match holds {
            Holds::Term(_) | Holds::Nothing => {}
            Holds::Id => concept.id = Some(cell.to_owned()),
            Holds::Termbase => concept.source = Some(cell.to_owned()),
            Holds::Field(language, role) => {
                field.lang = language.as_ref().and_then(|language| lang(language, imported).ok());
                field.role = role.or(field.role);
                concept.fields.push(field);
            }
            Holds::Status(of) => match terms.get_mut(*of).filter(|terms| !terms.is_empty()) {
                Some(terms) => terms.iter_mut().for_each(|term| {
                    *term = imported.annotate_status(term.clone(), field.clone(), row.line)
                }),
                None => concept.fields.push(field),
            },
        }
    }
    concept.terms = terms.into_iter().flatten().collect();
    Ok(concept)
}
