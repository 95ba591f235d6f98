//! Tables whose header, if they have one, does not name their languages.

use super::column::{Column, ColumnLanguage, Holds};
use super::label::{self, Label};
use super::row::{MOST_TITLE_ROWS, Row};
use crate::error::{Error, Result};
use crate::format::Input;
use crate::format::exchange::language;
use crate::format::io::text::{at_line, is_among};
use crate::remedy::Remedy;
use crate::term::{Lang, key};

/// Whether there are cells, and each says yes or no.
pub(super) fn are_ticks<'a>(cells: impl Iterator<Item = &'a str>) -> bool {
    let mut filled = cells.filter(|cell| !cell.is_empty()).peekable();
    filled.peek().is_some() && filled.all(|cell| key::tick(cell).is_some())
}

fn column(at: usize, holds: Holds) -> Column {
    Column { name: format!("column {}", at + 1), holds }
}

/// DeepL's form: on each row a pair, and the codes of its two languages. Gives the first such row
/// too, since a title may stand above.
pub(super) fn of_pairs_with_languages(rows: &[Row]) -> Option<(usize, Vec<Column>)> {
    let is_code = |cell: &str| {
        cell.split(['-', '_']).next().is_some_and(|code| code.len() == 2)
            && language::parse(cell).is_some()
    };
    let codes = |row: &Row| {
        let is_full = (0..4).all(|at| !row.cell(at).is_empty());
        [2, 0].into_iter().find(|&at| is_full && is_code(row.cell(at)) && is_code(row.cell(at + 1)))
    };
    let mut top = rows.iter().take(MOST_TITLE_ROWS + 1).enumerate();
    let (first, at) = top.find_map(|(first, row)| Some((first, codes(row)?)))?;
    let body = Vec::from_iter(rows[first..].iter().filter(|row| row.filled().count() > 1));
    let is_header = body.len() == 1
        && (0..2).any(|column| Label::parse(body[0].cell(2 - at + column)) != Label::UNKNOWN);
    let holds = |column: usize| match column {
        4.. => Holds::Field(None, None),
        _ if (at..at + 2).contains(&column) => Holds::Nothing,
        _ => Holds::Term(ColumnLanguage::InColumn(at + column % 2)),
    };
    let columns =
        (0..body.iter().map(|row| row.cells.len()).max()?).map(|at| column(at, holds(at)));
    (!is_header && body.iter().all(|row| codes(row) == Some(at)))
        .then(|| (first, columns.collect()))
}

/// The place of a header in words that are not known, above the languages that were given.
pub(super) fn unknown_header(rows: &[Row], languages: &[Lang], input: &Input) -> Option<usize> {
    let mut top = rows.iter().take(MOST_TITLE_ROWS + 1);
    let at = top.position(|row| row.filled().count() >= languages.len())?;
    let (names, body) = (Vec::from_iter(rows[at].filled().map(|(_, name)| name)), &rows[at + 1..]);
    let names_a_language =
        |name: &&str| matches!(Label::parse(name), Label::Term(lang) if languages.contains(&lang));
    let stands_above_ticks = |(at, name): (usize, &str)| {
        key::tick(name).is_none()
            && body.len() > 1
            && are_ticks(body.iter().map(|row| row.cell(at)))
    };
    // A name is spelt alike in most languages, and a header's words are not.
    let is_titled =
        |name: &&str| name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase);
    let has_small = |row: &Row| row.filled().any(|(_, cell)| cell.starts_with(char::is_lowercase));
    let are_alike =
        names.windows(2).any(|pair| strsim::normalized_levenshtein(pair[0], pair[1]) > 0.5);
    let is_set_apart = names.len() > 1
        && !are_alike
        && names.iter().all(is_titled)
        && !body.is_empty()
        && body.iter().all(has_small);
    let looks_so = names.len() > 1 && names.iter().take(2).all(|name| is_usual_header(name))
        || names.iter().any(names_a_language)
            && names.windows(2).all(|pair| Label::parse(pair[0]) != Label::parse(pair[1]))
        || rows[at].filled().any(stands_above_ticks)
        || is_set_apart;
    (!languages.is_empty() && input.header.unwrap_or(looks_so)).then_some(at)
}

/// Whether a name often stands above terms, such as `col1`, `Zielbegriff` or `Word`.
fn is_usual_header(name: &str) -> bool {
    let word = key::bare(name);
    let stem = word.trim_end_matches(char::is_numeric);
    let sides = "quell ziel ausgangs termesource termecible languesource languecible";
    let mut after_side = sides.split(' ').filter_map(|side| word.strip_prefix(side));
    stem != word && is_among(stem, "col column lang language field")
        || after_side.any(|rest| rest.is_empty() || is_among(rest, "begriff term text sprache"))
        || label::is_word_for_terms(&word)
        || matches!(Label::parse(name), Label::Slot(_))
}

/// Gives each language that no column has to the first column that may hold terms.
pub(super) fn give_languages(labels: &mut [Label], languages: &[Lang], body: &[Row]) {
    for lang in languages {
        let is_free = |&at: &usize| {
            matches!(labels[at], Label::Slot(_) | Label::Mention(_) | Label::Field(None, None))
                && !are_ticks(body.iter().map(|row| row.cell(at)))
        };
        let is_field = |label: &Label| matches!(label, Label::Field(..));
        let at = (0..labels.len()).find(is_free).or_else(|| labels.iter().position(is_field));
        if let Some(at) = at
            && !labels.contains(&Label::Term(lang.clone()))
        {
            labels[at] = Label::Term(lang.clone());
        }
    }
}

/// A table with no header: a column for each language given, and notes in the others.
pub(super) fn columns(rows: &[Row], languages: &[Lang]) -> Result<Vec<Column>> {
    if languages.is_empty() {
        let message = "no header names the languages; add one such as `en,fr`, or else give the languages or import it as a list of unpaired terms";
        let error =
            Error::invalid(message).with_remedy(Remedy::Languages).with_remedy(Remedy::TermList);
        return Err(at_line(error, rows.first().map_or(1, |row| row.line)));
    }
    let width = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0).max(languages.len());
    let mut languages = languages.iter();
    let holding = |at: usize| {
        let is_spare = width - at > languages.len()
            && rows.len() > 1
            && are_ticks(rows.iter().map(|row| row.cell(at)));
        match if is_spare { None } else { languages.next() } {
            Some(lang) => column(at, Holds::Term(ColumnLanguage::Fixed(lang.clone()))),
            None => Column { name: "note".to_owned(), holds: Holds::Field(None, None) },
        }
    };
    Ok((0..width).map(holding).collect())
}
