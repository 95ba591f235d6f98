//! Rows of cells to concepts and back, whatever file they are in.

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
pub(crate) use write::rows;

use self::column::{Column, ColumnLanguage, Holds};
use self::header::Header;
use self::label::Label;
use self::row::{Row, Sheet};
use crate::error::{Error, Result};
use crate::format::io::text::at_line;
use crate::format::{Imported, Input};
use crate::remedy::Remedy;
use crate::term::{Concept, Field, Term, key, limits};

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
    labelled: HashMap<Vec<String>, Header>,
}

impl Table {
    pub fn read(
        &mut self,
        rows: impl Iterator<Item = Result<Row>>,
        sheet: Option<&Sheet>,
        imported: &mut Imported,
    ) -> Result<()> {
        let mut rows =
            rows.filter(|row| row.as_ref().map_or(true, |row| row.filled().next().is_some()));
        let mut sample = rows.by_ref().take(SAMPLE_ROWS).collect::<Result<Vec<Row>>>()?;
        for row in &sample {
            limits::COLUMNS.check(row.cells.len()).map_err(|error| at_line(error, row.line))?;
        }
        let is_header = |row: &Row| decisions::is_header(row, &imported.input);
        if let Some(at) = sample.iter().take(MOST_TITLE_ROWS + 1).position(is_header) {
            let body = sample.split_off(at + 1).into_iter().map(Ok).chain(rows);
            return decisions::read(&sample[at], body, imported);
        }
        decisions::refuse_headless(&sample, imported)?;
        let header = Header::find(&sample, sheet, imported)?;
        imported.lossy_format.get_or_insert("csv");
        let described =
            Some(header.describe()).filter(|own| !imported.report.columns.contains(own));
        imported.report.columns.extend(described);
        let (languages, fields) = imported.columns.get_or_insert_default();
        for Column { name, holds } in &header.columns {
            match holds {
                Holds::Term(ColumnLanguage::Fixed(lang)) => languages.push(lang.clone()),
                Holds::Field { .. } | Holds::Status { .. } => {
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
            let concept = concept(&row, &header.columns, imported.input.splits_cells, imported)
                .map_err(|error| at_line(error, row.line))?;
            last = match bond(&concept) {
                _ if is_by_position => Some(Bond::Position(row.line.saturating_sub(top))),
                // People write an id once for all its terms, or merge its cells.
                None if header.is_row_a_term => last,
                own => own,
            };
            self.add(row.line, concept, last.clone());
        }
        match last {
            Some(Bond::Position(end)) if *self.extent.get_or_insert(end) != end => {
                Err(Error::invalid(
                    "its rows do not line up with those of the other languages; give every sheet an id column",
                ))
            }
            _ => Ok(()),
        }
    }

    /// Reads a row that brings its own header, as a JSON object does.
    pub fn read_labelled(
        &mut self,
        names: Vec<String>,
        row: Row,
        imported: &mut Imported,
    ) -> Result<()> {
        let mut read = || {
            if !self.labelled.contains_key(&names) {
                let labels = names
                    .iter()
                    .map(|name| Label::of(name, &imported.input))
                    .collect::<Result<Vec<_>>>()?;
                if !labels.iter().any(Label::holds_terms) && !names.is_empty() {
                    return Err(Error::invalid(
                        r#"no key is a language; write {"en": "hub", "fr": "moyeu"}, or a list of "terms""#,
                    ));
                }
                self.labelled.insert(
                    names.clone(),
                    Header::new(&names, &labels, None, &imported.languages)?,
                );
            }
            concept(&row, &self.labelled[&names].columns, false, imported)
        };
        let concept = read().map_err(|error| at_line(error, row.line))?;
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

/// The terms of a cell. A sign at either end or in brackets, as in `|x|` or `P(A|B)`, parts nothing.
fn split(cell: &str) -> Vec<String> {
    let is_no_term = |part: &String| {
        key::is_blank(part)
            || part.matches(['(', '[', '{']).count() != part.matches([')', ']', '}']).count()
    };
    let parts: Vec<String> =
        cell.replace("\\|", "\0").split('|').map(|part| part.replace('\0', "|")).collect();
    if parts.iter().any(is_no_term) { vec![parts.join("|")] } else { parts }
}

fn concept(
    row: &Row,
    columns: &[Column],
    splits: bool,
    imported: &mut Imported,
) -> Result<Concept> {
    let lang = |language: &ColumnLanguage, imported: &mut Imported| match language {
        ColumnLanguage::Fixed(lang) => Ok(lang.clone()),
        ColumnLanguage::InColumn(at) => imported.lang(row.cell(*at)),
    };
    let mut terms: Vec<Vec<Term>> = vec![Vec::new(); columns.len().min(row.cells.len())];
    for (at, cell) in row.filled() {
        match columns.get(at).map(|column| &column.holds) {
            Some(Holds::Term(language)) => {
                let lang = lang(language, imported)?;
                let texts =
                    if splits && cell.contains('|') { split(cell) } else { vec![cell.to_owned()] };
                if texts.len() > 1 && !std::mem::replace(&mut imported.has_split, true) {
                    let remark = "here and below, | parts the terms of a cell; keep it".to_owned();
                    imported.advise_once(row.line, remark, Remedy::WholeCells);
                }
                terms[at] = texts
                    .iter()
                    .map(|text| Term::in_lang(lang.clone(), text))
                    .collect::<Result<_>>()?;
            }
            Some(_) => {}
            None => {
                return Err(Error::invalid(format!(
                    "{:?} lies past the last column; name its column, or quote the cell that holds a separator",
                    format!("{cell:.60}")
                )));
            }
        }
    }

    let mut concept = Concept::new();
    for (at, cell) in row.filled() {
        let Column { name, holds } = &columns[at];
        if let Some(status) = label::status_of_column(name) {
            terms[at].iter_mut().for_each(|term| term.set_status(Some(status)));
        }
        let field = Field::new(label::field_name(name), cell);
        match holds {
            Holds::Term(_) | Holds::Nothing => {}
            Holds::Id => concept.id = Some(cell.to_owned()),
            Holds::Termbase => concept.source = Some(cell.to_owned()),
            Holds::Field { lang: language, role } => {
                let own = language.as_ref().and_then(|language| lang(language, imported).ok());
                let field = own.into_iter().fold(field, Field::with_lang);
                concept.fields.push(role.iter().copied().fold(field, Field::with_role));
            }
            Holds::Status { of } => match terms.get_mut(*of).filter(|terms| !terms.is_empty()) {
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
