//! Finds a table's header, and what each column holds.

use super::column::{Column, ColumnLanguage, Holds};
use super::label::{self, Direction, Label};
use super::layout::Layout;
use super::row::{MOST_TITLE_ROWS, Row, Sheet};
use crate::error::{Error, Result};
use crate::format::exchange::export::KEY;
use crate::format::exchange::language;
use crate::format::io::text::at_line;
use crate::format::{Imported, Input};
use crate::remedy::Remedy;
use crate::term::Lang;

pub(super) struct Header {
    pub columns: Vec<Column>,
    /// The rows before the first concept.
    pub rows: usize,
    /// Whether each row has one language, so that a concept takes several.
    pub is_row_a_term: bool,
}

impl Header {
    pub fn find(rows: &[Row], sheet: Option<&Sheet>, imported: &Imported) -> Result<Header> {
        let input = &imported.input;
        let Some(at) = position(rows, input, sheet.is_some()) else {
            let languages =
                sheet.map_or(&imported.languages[..], |sheet| std::slice::from_ref(&sheet.lang));
            return Header::from_languages(rows, languages);
        };
        let (names, body) = (&rows[at], &rows[at + 1..]);
        let label = |(column, name): (usize, &String)| match label::told(name, input) {
            Some(_) => Label::of(name, input),
            None => settle(
                name,
                body.iter().filter_map(|row| row.cells.get(column)),
                sheet.is_some() && column == 0,
            ),
        };
        let labels = names.cells.iter().enumerate().map(label).collect::<Result<Vec<_>>>();
        let header = labels
            .and_then(|labels| Header::new(&names.cells, &labels, sheet, &imported.languages));
        Ok(Header { rows: at + 1, ..header.map_err(|error| at_line(error, names.line))? })
    }

    pub fn new(
        names: &[String],
        labels: &[Label],
        sheet: Option<&Sheet>,
        given: &[Lang],
    ) -> Result<Header> {
        let layout = Layout { names, labels, sheet, given };
        let mut columns: Vec<Column> = Vec::new();
        for (at, name) in names.iter().map(|name| name.trim()).enumerate() {
            let holds = layout.holds(at, &columns)?;
            let name = if name.is_empty() { format!("column {}", at + 1) } else { name.to_owned() };
            columns.push(Column { name, holds });
        }
        let is_row_a_term = layout.find(&Label::Language(Direction::Only)).is_some()
            && layout.find(&Label::Slot(Direction::Only)).is_some();
        if is_row_a_term && layout.id().is_none() {
            return Err(Error::invalid(
                "each row has one term, and no column says which belong together; name that column",
            )
            .with_remedy(Remedy::Column {
                header: "HEADER".to_owned(),
                meaning: "id".to_owned(),
            }));
        }
        Ok(Header { columns, rows: 0, is_row_a_term })
    }

    /// A table with no header: a column for each language given, and then notes.
    fn from_languages(rows: &[Row], languages: &[Lang]) -> Result<Header> {
        if languages.is_empty() {
            let message = "no header names the languages; add one such as `en,fr`, or else give the languages or import it as a list of unpaired terms";
            return Err(at_line(
                Error::invalid(message)
                    .with_remedy(Remedy::Languages)
                    .with_remedy(Remedy::TermList),
                rows.first().map_or(1, |row| row.line),
            ));
        }
        let term = |lang: &Lang| Column {
            name: lang.to_string(),
            holds: Holds::Term(ColumnLanguage::Fixed(lang.clone())),
        };
        let mut columns: Vec<Column> = languages.iter().map(term).collect();
        let width = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0).max(columns.len());
        columns.resize(
            width,
            Column { name: "note".to_owned(), holds: Holds::Field { lang: None, role: None } },
        );
        Ok(Header { columns, rows: 0, is_row_a_term: false })
    }

    pub fn has_id(&self) -> bool {
        self.columns.iter().any(|column| column.holds == Holds::Id)
    }

    pub fn is_repeated_by(&self, row: &Row) -> bool {
        let repeats = |(at, cell): (usize, &str)| {
            self.columns.get(at).is_some_and(|column| column.name == cell)
        };
        self.rows > 0 && row.filled().count() > 1 && row.filled().all(repeats)
    }
}

/// The number of columns of terms and languages in the header, if there is one.
pub(super) fn fitness(rows: &[Row], input: &Input) -> usize {
    position(rows, input, false).map_or(0, |at| weight(&labels(&rows[at], input)))
}

/// Whether the header leaves all languages to the name of its sheet.
pub(in crate::format) fn names_no_language(rows: &[Row], input: &Input) -> bool {
    position(rows, input, false).is_none_or(|at| {
        let labels = labels(&rows[at], input);
        let columns = labels.iter().filter(|label| matches!(label, Label::Term(_)));
        columns.count() < 2
            && !labels
                .iter()
                .any(|label| matches!(label, Label::Language(Direction::Only | Direction::Source)))
    })
}

fn labels(row: &Row, input: &Input) -> Vec<Label> {
    row.filled().map(|(_, name)| Label::of(name, input).unwrap_or(Label::Skip)).collect()
}

fn weight(labels: &[Label]) -> usize {
    let languages = labels.iter().filter(|label| matches!(label, Label::Language(_))).count();
    let terms = labels.iter().filter(|label| label.holds_terms()).count();
    if terms == 0 { 0 } else { terms + languages }
}

/// The first row that names two columns of terms or languages, or else one. A row of terms that
/// happen to be language names is no header, so what stands above must look like a title.
fn position(rows: &[Row], input: &Input, is_of_one_language: bool) -> Option<usize> {
    let is_of_an_export = |row: &Row| row.filled().any(|(_, name)| name == KEY);
    if let Some(at) = rows.iter().take(MOST_TITLE_ROWS + 1).position(is_of_an_export) {
        return Some(at);
    }
    let labels: Vec<Vec<Label>> =
        rows.iter().take(MOST_TITLE_ROWS + 1).map(|row| labels(row, input)).collect();
    let under_title = |&at: &usize| {
        let as_full = labels[..at].iter().filter(|above| above.len() >= labels[at].len());
        as_full.count() <= if input.languages.is_empty() { 2 } else { 0 }
    };
    let is_header_of_one = |&at: &usize| {
        let has_slot = labels[at].iter().any(|label| matches!(label, Label::Slot(_)));
        let is_plain = !labels[at].contains(&Label::UNKNOWN);
        weight(&labels[at]) == 1
            && if has_slot {
                is_plain || is_of_one_language || at == 0 && input.languages.len() < 2
            } else {
                is_plain && input.languages.is_empty()
            }
    };
    let mut naming_two = (0..labels.len()).filter(|&at| weight(&labels[at]) >= 2);
    // The fullest, since a title may be the one word "Terms".
    naming_two.find(under_title).or_else(|| {
        (0..labels.len())
            .rev()
            .filter(is_header_of_one)
            .filter(under_title)
            .max_by_key(|&at| labels[at].len())
    })
}

/// Where a name can mean two things, the cells decide: `id` is also Indonesian, `no` Norwegian and
/// `nr` Ndebele, and `Target language` may stand above terms.
fn settle<'a>(
    name: &str,
    cells: impl Iterator<Item = &'a String>,
    may_be_numbered: bool,
) -> Result<Label> {
    let cells: Vec<&str> = cells.map(|cell| cell.trim()).filter(|cell| !cell.is_empty()).collect();
    let count = |test: &dyn Fn(&str) -> bool| cells.iter().filter(|cell| test(cell)).count();
    let code = name.trim().to_ascii_lowercase();
    if ["id", "no", "nr"].contains(&code.as_str()) {
        return match count(&|cell| cell.contains(|c: char| c.is_ascii_digit() || "_:/".contains(c)))
        {
            identifiers if identifiers * 10 >= cells.len() * 9 => Ok(Label::Id),
            identifiers if identifiers * 10 <= cells.len() && code == "no" => {
                Ok(Label::Term(code.parse()?))
            }
            _ => Err(Error::invalid(format!(
                "the column {name:?} may hold ids or a language; say which"
            ))
            .with_remedy(Remedy::Column { header: code.to_string(), meaning: "id".to_owned() })
            .with_remedy(Remedy::Column {
                header: code.to_string(),
                meaning: format!("lang:{code}"),
            })),
        };
    }
    Ok(match Label::parse(name) {
        Label::Language(side)
            if count(&|cell| language::parse(cell).is_some()) * 2 < cells.len() =>
        {
            if side == Direction::Only { Label::UNKNOWN } else { Label::Slot(side) }
        }
        _ if code.is_empty()
            && may_be_numbered
            && count(&|cell| cell.parse::<u64>().is_ok()) == cells.len().max(1) =>
        {
            Label::Id
        }
        label => label,
    })
}
