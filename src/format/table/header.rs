//! Finds a table's header, and what each column holds.

use super::Row;
use crate::error::{Error, Result};
use crate::format::text::at_line;
use crate::format::{Input, language};
use crate::term::{Lang, Role};

/// A title and a few lines about the export may stand above the header.
const MOST_TITLE_ROWS: usize = 10;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Holds {
    Term(Lang),
    Id,
    /// The status of the term in another column.
    Status {
        of: usize,
    },
    Field {
        lang: Option<Lang>,
        role: Option<Role>,
    },
    Nothing,
}

#[derive(Clone, Debug)]
pub(super) struct Column {
    pub name: String,
    pub holds: Holds,
}

pub(super) struct Header {
    pub columns: Vec<Column>,
    /// The rows before the first concept.
    pub rows: usize,
}

/// What a header cell says by itself.
#[derive(Clone, Debug, PartialEq)]
enum Label {
    Term(Lang),
    Id,
    Status(Option<Lang>),
    Field(Option<Lang>, Option<Role>),
    Skip,
}

impl Header {
    pub fn find(rows: &[Row], input: &Input) -> Result<Header> {
        let Some(at) = position(rows, input) else {
            return Header::from_languages(rows, input);
        };
        let (names, body) = (&rows[at], &rows[at + 1..]);
        let labels = names.cells.iter().enumerate().map(|(column, name)| match told(name, input) {
            Some(meaning) => Label::told(meaning),
            None => settle(name, body.iter().filter_map(|row| row.cells.get(column))),
        });
        let labels =
            labels.collect::<Result<Vec<_>>>().map_err(|error| at_line(error, names.line))?;
        let column = |(at, name): (usize, &String)| Column {
            name: if name.trim().is_empty() {
                format!("column {}", at + 1)
            } else {
                name.trim().to_owned()
            },
            holds: holds(at, &labels),
        };
        Ok(Header { columns: names.cells.iter().enumerate().map(column).collect(), rows: at + 1 })
    }

    /// A table with no header: a column for each language given, and then notes.
    fn from_languages(rows: &[Row], input: &Input) -> Result<Header> {
        if input.languages.is_empty() {
            let message = "no header names the languages; add one such as `en,fr`, or give them with --languages en,fr. \
                           A list of unpaired terms goes with --terms";
            return Err(at_line(Error::invalid(message), rows.first().map_or(1, |row| row.line)));
        }
        let term =
            |tag: &String| Ok(Column { name: tag.clone(), holds: Holds::Term(tag.parse()?) });
        let mut columns = input.languages.iter().map(term).collect::<Result<Vec<_>>>()?;
        let width = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0).max(columns.len());
        columns.resize(
            width,
            Column { name: "note".to_owned(), holds: Holds::Field { lang: None, role: None } },
        );
        Ok(Header { columns, rows: 0 })
    }

    pub fn is_repeated_by(&self, row: &Row) -> bool {
        let repeats = |(at, cell): (usize, &str)| {
            self.columns.get(at).is_some_and(|column| column.name == cell)
        };
        self.rows > 0 && row.filled().count() > 1 && row.filled().all(repeats)
    }
}

/// The number of language columns in the header, if there is one.
pub(super) fn fitness(rows: &[Row], input: &Input) -> usize {
    position(rows, input).map_or(0, |at| languages(&rows[at], input))
}

fn languages(row: &Row, input: &Input) -> usize {
    let label = |name| {
        told(name, input)
            .map_or_else(|| Some(Label::parse(name)), |meaning| Label::told(meaning).ok())
    };
    row.filled().filter(|&(_, name)| matches!(label(name), Some(Label::Term(_)))).count()
}

/// The first row that names two languages, or else one. A row of terms that happen to be
/// language names is no header, so what stands above must look like a title.
fn position(rows: &[Row], input: &Input) -> Option<usize> {
    let under_title = |&at: &usize| {
        let full = |row: &&Row| row.filled().count() >= rows[at].filled().count();
        rows[..at].iter().filter(full).count() <= if input.languages.is_empty() { 2 } else { 0 }
    };
    let naming = |least| {
        (0..rows.len().min(MOST_TITLE_ROWS + 1))
            .filter(move |&at| languages(&rows[at], input) >= least)
    };
    let is_plain = |&at: &usize| {
        rows[at].filled().all(|(_, name)| {
            told(name, input).is_some() || Label::parse(name) != Label::Field(None, None)
        })
    };
    naming(2).find(under_title).or_else(|| {
        naming(1).filter(is_plain).find(under_title).filter(|_| input.languages.is_empty())
    })
}

fn told<'a>(name: &str, input: &'a Input) -> Option<&'a str> {
    let matches = |header: &str| header.trim().to_lowercase() == name.trim().to_lowercase();
    input.columns.iter().find(|(header, _)| matches(header)).map(|(_, meaning)| meaning.as_str())
}

/// `id` is also Indonesian, `no` Norwegian and `nr` Ndebele, so their cells must decide.
fn settle<'a>(name: &str, cells: impl Iterator<Item = &'a String>) -> Result<Label> {
    let code = name.trim().to_ascii_lowercase();
    if !["id", "no", "nr"].contains(&code.as_str()) {
        return Ok(Label::parse(name));
    }
    let is_identifier =
        |cell: &&str| cell.contains(|c: char| c.is_ascii_digit() || "_:/".contains(c));
    let cells: Vec<&str> = cells.map(|cell| cell.trim()).filter(|cell| !cell.is_empty()).collect();
    match cells.iter().copied().filter(is_identifier).count() {
        identifiers if identifiers * 10 >= cells.len() * 9 => Ok(Label::Id),
        identifiers if identifiers * 10 <= cells.len() && code == "no" => {
            Ok(Label::Term(code.parse()?))
        }
        _ => Err(Error::invalid(format!(
            "the column {name:?} may hold ids or a language; say which with --column {code}=id or --column {code}=lang:{code}"
        ))),
    }
}

fn holds(at: usize, labels: &[Label]) -> Holds {
    let term_columns = |lang: Option<&Lang>| {
        let fits = |label: &Label| matches!(label, Label::Term(held) if lang.is_none_or(|lang| lang.accepts(held)));
        (0..labels.len()).filter(|&column| fits(&labels[column])).collect::<Vec<_>>()
    };
    match &labels[at] {
        Label::Term(lang) => Holds::Term(lang.clone()),
        Label::Id if !labels[..at].contains(&Label::Id) => Holds::Id,
        Label::Id => Holds::Field { lang: None, role: None },
        Label::Skip => Holds::Nothing,
        Label::Field(lang, role) => Holds::Field { lang: lang.clone(), role: *role },
        // A status follows its term. If several terms precede it, one that names its language
        // belongs to the last of that language.
        Label::Status(lang) => {
            let columns = term_columns(lang.as_ref());
            match columns
                .iter()
                .rfind(|&&column| column < at)
                .or(columns.first().filter(|_| lang.is_some()))
            {
                Some(&of) => Holds::Status { of },
                None => Holds::Field { lang: lang.clone(), role: None },
            }
        }
    }
}

impl Label {
    fn told(meaning: &str) -> Result<Label> {
        match (meaning, meaning.strip_prefix("lang:")) {
            (_, Some(tag)) => Ok(Label::Term(tag.parse()?)),
            ("skip", _) => Ok(Label::Skip),
            ("field", _) => Ok(Label::Field(None, None)),
            _ => Some(Label::parse(meaning)).filter(|label| *label != Label::Field(None, None)).ok_or_else(|| {
                Error::invalid(format!("--column cannot mean {meaning:?}; write lang:TAG, id, status, definition, field or skip"))
            }),
        }
    }

    fn parse(name: &str) -> Label {
        let name = name.trim();
        if let Some(label) = Label::of_word(name, None) {
            return label;
        }
        if let Some(lang) = language::parse(name) {
            return Label::Term(lang);
        }
        // `term_en`, `French definition`, `Status (de)`: the longest language at either end.
        let cuts = || {
            name.match_indices([' ', '_', '-', ':', '.', '@', '(', '['])
                .map(|(at, _)| (&name[..at], &name[at + 1..]))
        };
        let prefixed = cuts().collect::<Vec<_>>().into_iter().rev();
        let suffixed =
            cuts().flat_map(|(word, tag)| [(tag, word), (tag.trim_end_matches([')', ']']), word)]);
        let tied = prefixed
            .chain(suffixed)
            .find_map(|(tag, word)| Label::of_word(word, Some(language::parse(tag)?)));
        tied.unwrap_or(Label::Field(None, None))
    }

    fn of_word(word: &str, lang: Option<Lang>) -> Option<Label> {
        let bare: String =
            word.chars().filter(|c| c.is_alphabetic()).flat_map(char::to_lowercase).collect();
        match bare.as_str() {
            "id" | "conceptid" | "entryid" | "termid" | "stringid" | "identifier"
                if lang.is_none() =>
            {
                Some(Label::Id)
            }
            "status" | "termstatus" | "usagestatus" | "statut" => Some(Label::Status(lang)),
            "" | "term" | "terms" | "synonym" | "synonyms" | "source" | "target"
            | "translation" | "terme" => lang.map(Label::Term),
            _ => Role::of_name(word).map(|role| Label::Field(lang, Some(role))),
        }
    }
}
