//! Finds a table's header, and what each column holds.

use super::column::{Column, ColumnLanguage, Holds, naming};
use super::headless;
use super::label::{self, Direction, FIELD_MARK, Label};
use super::layout::Layout;
use super::row::{MOST_TITLE_ROWS, Row, Sheet};
use crate::error::{Error, Result};
use crate::format::exchange::export::KEY;
use crate::format::exchange::{language, status};
use crate::format::io::text::AtLine;
use crate::format::{Imported, Input};
use crate::remedy::Remedy;
#[cfg(feature = "corpus")]
use crate::term::Lang;
use crate::term::{Field, Status, key, limits};

#[derive(Default)]
pub(super) struct Header {
    pub columns: Vec<Column>,
    /// The rows before the first concept.
    pub rows: usize,
    /// How many of those rows stand above the header.
    pub titles: usize,
    /// Whether each row has one language, so that a concept takes several.
    pub is_row_a_term: bool,
    /// Whether the names are the keys of an object, whose values are never split into terms.
    pub is_of_keys: bool,
}

impl Header {
    pub fn find(rows: &[Row], sheet: Option<&Sheet>, imported: &mut Imported) -> Result<Header> {
        let input = &imported.input.clone();
        let languages = sheet.map_or(imported.languages.clone(), |sheet| vec![sheet.lang.clone()]);
        let known = match input.header {
            Some(false) => None,
            _ => position(rows, input, sheet.is_some()),
        };
        if let Some((first, columns)) = headless::of_pairs_with_languages(rows)
            && input.header != Some(true)
            && known.is_none_or(|at| at >= first)
        {
            return Ok(Header { columns, rows: first, titles: first, ..Header::default() });
        }
        let Some(at) = known.or_else(|| headless::unknown_header(rows, &languages, input)) else {
            return Ok(Header {
                columns: headless::columns(rows, &languages)?,
                ..Header::default()
            });
        };
        let joined = rows.get(at + 1).and_then(|second| joined(&rows[at], second));
        let (names, end) =
            (joined.as_ref().unwrap_or(&rows[at]), at + 1 + usize::from(joined.is_some()));
        let cells = |column: usize| rows[end..].iter().filter_map(move |row| row.cells.get(column));
        let label = |(column, name): (usize, &String)| match label::told(name, input) {
            Some(_) => Label::of(name, input),
            None => settle(name, cells(column), sheet.is_some() && column == 0),
        };
        let labels: Result<Vec<Label>> = names.cells.iter().enumerate().map(label).collect();
        let mut labels = labels.at_line(names.line)?;
        if known.is_none() {
            headless::give_languages(&mut labels, &languages, &rows[end..]);
            if input.header.is_none() {
                let remark = "the row is taken for a header; if it holds terms, say so";
                imported.advise_once(names.line, remark, Remedy::NoHeader);
            }
        }
        let layout =
            Layout { names: &names.cells, labels: &labels, sheet, given: &imported.languages };
        Ok(Header { rows: end, titles: at, ..Header::new(&layout).at_line(names.line)? })
    }

    /// The header that the keys of a JSON object make.
    pub fn of_keys(names: &[String], imported: &Imported) -> Result<Header> {
        let labels = names.iter().map(|name| Label::of(name, &imported.input));
        let labels = &labels.collect::<Result<Vec<_>>>()?;
        if !labels.iter().any(Label::holds_terms) && !names.is_empty() {
            let advice = r#"write {"en": "hub", "fr": "moyeu"}, or a list of "terms""#;
            return Err(Error::invalid(format!("no key is a language; {advice}")));
        }
        let layout = Layout { names, labels, sheet: None, given: &imported.languages };
        Ok(Header { is_of_keys: true, ..Header::new(&layout)? })
    }

    fn new(layout: &Layout<'_>) -> Result<Header> {
        limits::COLUMNS.check(layout.names.len())?;
        let mut columns: Vec<Column> = Vec::new();
        for (at, name) in layout.names.iter().map(|name| name.trim()).enumerate() {
            let holds = layout.holds(at, &columns)?;
            let name = if name.is_empty() { format!("column {}", at + 1) } else { name.to_owned() };
            columns.push(Column { name, holds });
        }
        // A status may stand before its term, which is known only now.
        for at in 0..columns.len() {
            if let Some(of) = layout.subject_of_status(at, &columns) {
                columns[at].holds = Holds::Status(of);
            }
        }
        let is_row_a_term = layout.find(&Label::Language(Direction::Only)).is_some()
            && layout.find(&Label::Slot(Direction::Only)).is_some();
        if is_row_a_term && layout.id().is_none() {
            let message =
                "each row has one term, and no column says which belong together; name that column";
            return Err(Error::invalid(message).with_remedy(naming("HEADER", "id")));
        }
        Ok(Header { columns, is_row_a_term, ..Header::default() })
    }

    /// Says how each column is read.
    pub fn describe(&self) -> String {
        let describe = |Column { name, holds }: &Column| {
            let holds = match holds {
                Holds::Term(ColumnLanguage::Fixed(lang)) => format!("{lang} terms"),
                Holds::Term(ColumnLanguage::InColumn(at)) => {
                    format!("terms in the language of {:?}", self.columns[*at].name)
                }
                Holds::Id => "ids".to_owned(),
                Holds::Termbase => "sources".to_owned(),
                Holds::Status(of) => format!("the status of {:?}", self.columns[*of].name),
                Holds::Field(..) if name != KEY => "a field".to_owned(),
                Holds::Field(..) | Holds::Nothing => return None,
            };
            Some(format!("{name:?} as {holds}"))
        };
        self.columns.iter().filter_map(describe).collect::<Vec<_>>().join(", ")
    }

    pub fn has_id(&self) -> bool {
        self.columns.iter().any(|column| column.holds == Holds::Id)
    }

    pub fn is_repeated_by(&self, row: &Row) -> bool {
        let repeats = |(at, cell): (usize, &str)| {
            self.columns.get(at).is_some_and(|column| column.name == cell)
        };
        self.rows > self.titles && row.filled().count() > 1 && row.filled().all(repeats)
    }
}

/// One header for two rows, where each language spans columns that the second row names.
fn joined(first: &Row, second: &Row) -> Option<Row> {
    let (mut spanning, mut cells, mut spans, mut terms) = (None, Vec::new(), false, 0);
    for at in 0..first.cells.len().max(second.cells.len()) {
        let (above, below) = (first.cell(at), second.cell(at));
        let is_spanned = above.is_empty() || at > 0 && above == first.cell(at - 1);
        if !is_spanned {
            let is_language = matches!(Label::parse(above), Label::Term(_));
            spanning = if is_language { language::parse(above) } else { None };
        }
        let is_term = matches!(Label::parse(below), Label::Slot(Direction::Only))
            || !is_spanned && label::is_word_for_terms(&key::bare(below));
        let status = spanning.as_ref().and(status::usual(below));
        cells.push(match (&spanning, Label::parse(below)) {
            _ if below.is_empty() => above.to_owned(),
            (None, _) => below.to_owned(),
            (Some(lang), _) if status.is_some() => {
                format!("lang:{lang} {}", status.map_or("", Status::as_str))
            }
            (Some(lang), _) if is_term => format!("lang:{lang}"),
            (Some(lang), Label::Status(_) | Label::Synonym) => format!("{lang} {below}"),
            (Some(lang), _) => format!("{FIELD_MARK}{below}@{lang}"),
        });
        spans |= is_spanned && spanning.is_some() && !below.is_empty();
        terms += usize::from(is_term && spanning.is_some() || status == Some(Status::Preferred));
    }
    (spans && terms > 0).then_some(Row { line: second.line, cells })
}

/// The number of columns of terms and languages in the header, if there is one.
pub(super) fn fitness(rows: &[Row], input: &Input) -> usize {
    position(rows, input, false).map_or(0, |at| weight(&labels(&rows[at], input)))
}

/// The cells of a sheet that may be in a language: all of them, unless its header names languages.
#[cfg(feature = "corpus")]
pub(in crate::format) fn cells_in<'a>(
    rows: &'a [Row],
    lang: &Lang,
    input: &Input,
) -> impl Iterator<Item = &'a str> {
    let header = position(rows, input, false)
        .filter(|&at| labels(&rows[at], input).iter().any(|label| matches!(label, Label::Term(_))));
    let is_in = |name: &String| matches!(Label::parse(name), Label::Term(own) | Label::Mention(own) | Label::Field(Some(own), _) if lang.accepts(&own));
    let wanted: Option<Vec<bool>> = header.map(|at| rows[at].cells.iter().map(is_in).collect());
    let cells = rows[header.map_or(0, |at| at + 1)..].iter().flat_map(Row::filled);
    cells
        .filter(move |(at, _)| wanted.as_ref().is_none_or(|wanted| wanted.get(*at) == Some(&true)))
        .map(|(_, cell)| cell)
}

/// Whether the header leaves all languages to the name of its sheet.
pub(in crate::format) fn names_no_language(rows: &[Row], input: &Input) -> bool {
    position(rows, input, false).is_none_or(|at| {
        let labels = labels(&rows[at], input);
        let columns = labels.iter().filter(|label| matches!(label, Label::Term(_))).count();
        let in_cells = [Direction::Only, Direction::Source].map(Label::Language);
        columns < 2 && !labels.iter().any(|label| in_cells.contains(label))
    })
}

fn labels(row: &Row, input: &Input) -> Vec<Label> {
    let label = |name| match Label::of(name, input) {
        // Where the languages are given, `German shepherd` is more likely a term.
        Ok(Label::Mention(_)) if !input.languages.is_empty() && !name.contains('_') => {
            Label::UNKNOWN
        }
        // A list of names has this column beside that of its one language.
        Ok(Label::UNKNOWN) if Field::tick_that_keeps(name).is_some() => Label::Skip,
        label => label.unwrap_or(Label::Skip),
    };
    row.filled().map(|(_, name)| label(name)).collect()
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
    // `Arabic,arabe` is an entry.
    let is_entry = |at: usize| {
        matches!(&labels[at][..], [a @ Label::Term(_), b] if a == b) && !input.languages.is_empty()
    };
    let mut naming_two = (0..labels.len()).filter(|&at| weight(&labels[at]) >= 2 && !is_entry(at));
    let naming_one = (0..labels.len()).rev().filter(is_header_of_one).filter(under_title);
    // Of those the fullest is taken, since a title may be the one word "Terms".
    naming_two.find(under_title).or_else(|| naming_one.max_by_key(|&at| labels[at].len()))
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
        let ids = count(&|cell| cell.contains(|c: char| c.is_ascii_digit() || "_:/".contains(c)));
        if ids * 10 >= cells.len() * 9 {
            return Ok(Label::Id);
        } else if ids * 10 <= cells.len() && code == "no" {
            return Ok(Label::Term(code.parse()?));
        }
        let error =
            Error::invalid(format!("the column {name:?} may hold ids or a language; say which"));
        let error = error.with_remedy(naming(&code, "id"));
        return Err(error.with_remedy(naming(&code, &format!("lang:{code}"))));
    }
    Ok(match Label::parse(name) {
        Label::Slot(_) | Label::Mention(_) | Label::Synonym
            if headless::are_ticks(cells.iter().copied()) =>
        {
            Label::UNKNOWN
        }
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
