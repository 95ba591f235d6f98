//! Concepts to a table: a row a concept, and a column for each language and each of its synonyms.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::io;

use super::cell;
use super::label::{FIELD_MARK, Label, after_mark};
use crate::error::{Error, ErrorKind};
use crate::format::exchange::export::{Export, KEY};
use crate::format::exchange::language;
use crate::term::{Concept, Field, Lang, Status, Term, limits};

/// In a table of more cells than these, the columns that few rows fill go to the far right, and
/// the other rows end before them. One large concept then does not widen every row.
const MOST_PADDED_CELLS: usize = 1 << 20;
/// Fewer than one row in so many.
const FEW_ROWS: usize = 64;

/// What a column holds, in the order that columns come. Languages and fields are numbered.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum ColumnKey {
    Id,
    Termbase,
    Term { lang: usize, is_forbidden: bool, nth: usize, is_status: bool },
    Field(usize),
    Key,
}

impl ColumnKey {
    /// The column that this one must stay beside: a status follows its term.
    fn leader(self) -> ColumnKey {
        match self {
            ColumnKey::Term { lang, is_forbidden, nth, .. } => {
                ColumnKey::Term { lang, is_forbidden, nth, is_status: false }
            }
            other => other,
        }
    }
}

/// A table, of which only the filled cells are held.
pub(crate) struct Grid {
    header: Vec<String>,
    positions: BTreeMap<ColumnKey, usize>,
    rows: Vec<BTreeMap<ColumnKey, String>>,
    /// The columns that every row has.
    width: usize,
}

impl Grid {
    pub fn of(export: &mut Export) -> io::Result<Grid> {
        let concepts = export.take_concepts();
        let (mut field_headers, mut numbers) = (Vec::new(), HashMap::new());
        let identified = concepts.iter().filter(|concept| concept.id.is_some());
        let has_sources = identified.map(Concept::source).collect::<HashSet<_>>().len() > 1;
        let mut rows = Vec::new();
        for concept in &concepts {
            let mut row = term_cells(concept, &export.languages);
            row.extend(concept.id.clone().map(|id| (ColumnKey::Id, id)));
            row.extend(
                concept
                    .source
                    .clone()
                    .filter(|_| has_sources)
                    .map(|own| (ColumnKey::Termbase, own)),
            );
            export.losses.count_details(concept);
            let of_terms = concept
                .terms
                .iter()
                .flat_map(|term| term.fields.iter().map(|field| (field, Some(term.lang()))));
            export.losses.count("ties of a field to one term", of_terms.clone().count());
            for (field, lang) in
                concept.fields.iter().map(|field| (field, field.lang())).chain(of_terms)
            {
                let number = *numbers.entry((field.name(), lang)).or_insert_with(|| {
                    field_headers.push(field_header(field, lang));
                    field_headers.len() - 1
                });
                let slot = if (field.name(), lang) == (KEY, None) {
                    ColumnKey::Key
                } else {
                    ColumnKey::Field(number)
                };
                let cell = row.entry(slot).or_default();
                if !cell.is_empty() {
                    export
                        .losses
                        .count("boundaries between fields of one name, which now share a cell", 1);
                    cell.push('\n');
                }
                cell.push_str(field.value());
            }
            rows.push(row);
        }

        let mut counts = BTreeMap::<ColumnKey, usize>::new();
        rows.iter()
            .flat_map(BTreeMap::keys)
            .for_each(|&slot| *counts.entry(slot).or_default() += 1);
        // A language that was asked for has a column to fill in, even if no concept has it yet.
        let mut languages = export.languages.clone();
        for lang in export
            .chosen
            .iter()
            .filter(|lang| !export.languages.iter().any(|own| lang.accepts(own)))
        {
            let first = ColumnKey::Term {
                lang: languages.len(),
                is_forbidden: false,
                nth: 0,
                is_status: false,
            };
            counts.insert(first, rows.len());
            languages.push(lang.clone());
        }
        if counts.len() > limits::COLUMNS.most {
            let message = format!(
                "a table of these concepts would have {} columns, past the limit of 4,096; export them as TBX or JSON Lines",
                counts.len()
            );
            return Err(io::Error::other(Error::new(ErrorKind::LimitExceeded, message)));
        }
        let is_large = counts.len() * rows.len() > MOST_PADDED_CELLS;
        let is_rare = |slot: &ColumnKey| {
            is_large
                && *slot > ColumnKey::Termbase
                && counts[&slot.leader()] * FEW_ROWS < rows.len()
        };
        let mut slots = Vec::from_iter(counts.keys().copied());
        slots.sort_by_key(is_rare);

        // Under `id`, ids without digits could be taken for Indonesian.
        let are_numbered = concepts
            .iter()
            .filter_map(Concept::id)
            .all(|id| id.contains(|c: char| c.is_ascii_digit()));
        let name = |slot: &ColumnKey| match *slot {
            ColumnKey::Id => if are_numbered { "id" } else { "concept id" }.to_owned(),
            ColumnKey::Termbase => "termbase".to_owned(),
            ColumnKey::Term { lang, is_forbidden: true, nth, .. } => {
                format!("lang:{} forbidden {nth}", languages[lang])
                    .trim_end_matches(" 0")
                    .to_owned()
            }
            ColumnKey::Term { lang, nth, is_status, .. } => {
                term_header(&languages[lang], nth, is_status)
            }
            ColumnKey::Field(number) => field_headers[number].clone(),
            ColumnKey::Key => KEY.to_owned(),
        };
        let (header, width) =
            (slots.iter().map(name).collect(), slots.partition_point(|slot| !is_rare(slot)));
        Ok(Grid { header, positions: slots.into_iter().zip(0..).collect(), rows, width })
    }

    /// The header, and then the rows.
    pub fn rows(self) -> impl Iterator<Item = Vec<String>> {
        let Grid { header, positions, rows, width } = self;
        let fill = move |row: BTreeMap<ColumnKey, String>| {
            let mut cells = vec![String::new(); width];
            for (slot, text) in row {
                cells.resize(cells.len().max(positions[&slot] + 1), String::new());
                cells[positions[&slot]] = text;
            }
            cells
        };
        [header].into_iter().chain(rows.into_iter().map(fill))
    }
}

/// A concept's terms and their statuses. In each language the best term comes first.
fn term_cells(concept: &Concept, languages: &[Lang]) -> BTreeMap<ColumnKey, String> {
    let (mut cells, mut counts) = (BTreeMap::new(), HashMap::new());
    let mut terms: Vec<&Term> = concept.terms.iter().collect();
    terms.sort_by_key(|term| Status::precedence(term.status()));
    for term in terms {
        let lang = languages.iter().position(|own| own == term.lang()).unwrap_or_default();
        let is_forbidden = term.is_forbidden();
        let nth = *counts.entry((lang, is_forbidden)).and_modify(|nth| *nth += 1).or_insert(0);
        let slot = |is_status| ColumnKey::Term { lang, is_forbidden, nth, is_status };
        cells.insert(slot(false), cell::escaped(term.text()));
        cells.extend(
            term.status().filter(|_| !is_forbidden).map(|own| (slot(true), own.to_string())),
        );
    }
    cells
}

fn term_header(lang: &Lang, nth: usize, is_status: bool) -> String {
    let is_known = language::parse(lang.as_str()).is_some();
    let status = if is_known { format!("{lang} status") } else { "status".to_owned() };
    let is_plain = || {
        Label::parse(lang.as_str()) == Label::Term(lang.clone())
            && !["no", "nr"].contains(&lang.as_str())
    };
    match nth {
        0 if is_status => status,
        _ if is_status => format!("{status} {nth}"),
        _ if !is_known => format!("lang:{lang}"),
        0 if is_plain() => lang.to_string(),
        0 => format!("{lang} term"),
        _ => format!("{lang} synonym {nth}"),
    }
}

/// The field's own name, if that reads back as the same field.
fn field_header(field: &Field, lang: Option<&Lang>) -> String {
    let name = field.name();
    match (Label::parse(name), lang) {
        (Label::Field(read, _), _)
            if read.as_ref() == lang && after_mark(name, FIELD_MARK).is_none() =>
        {
            name.to_owned()
        }
        (_, Some(lang)) => format!("{FIELD_MARK}{name}@{lang}"),
        _ => format!("{FIELD_MARK}{name}"),
    }
}
