//! The sheet on which a person accepts, rejects or corrects suggestions.

use super::table::decisions::comment_name;
use super::{delimited, workbook};
use crate::error::{Error, Result};
use crate::format::Output;
use crate::format::exchange::marks::RowKey;
use crate::format::io::losses::Losses;
use crate::term::{Concept, Field, Lang, Term, hexadecimal};

const RUNNERS_UP: usize = 3;

pub(crate) struct ReviewRow<'a> {
    pub source: &'a str,
    pub source_lang: &'a Lang,
    pub target_lang: &'a Lang,
    /// The best translation, with its confidence.
    pub suggestion: Option<(&'a str, f32)>,
    pub runners_up: &'a [String],
    /// The concept that an accepted term joins.
    pub concept: Option<&'a Concept>,
    /// For a mined pair, the segments that have both terms, and one of them.
    pub evidence: Option<(u32, &'a [String; 2])>,
    /// What the index knows of the source term, and the definition of the suggestion.
    pub definition: Option<String>,
    pub example: Option<String>,
    pub frequency: Option<String>,
    pub target_definition: Option<String>,
    /// What reviewers wrote beside the term on the sheet that is replaced.
    pub comments: Vec<Field>,
}

impl<'a> ReviewRow<'a> {
    pub fn new(
        source: &'a str,
        [source_lang, target_lang]: [&'a Lang; 2],
        suggestion: Option<(&'a str, f32)>,
        runners_up: &'a [String],
    ) -> ReviewRow<'a> {
        ReviewRow {
            source,
            source_lang,
            target_lang,
            suggestion,
            runners_up,
            concept: None,
            evidence: None,
            definition: None,
            example: None,
            frequency: None,
            target_definition: None,
            comments: Vec::new(),
        }
    }
}

/// What a column has for a row.
type Cell<'a> = &'a dyn Fn(&ReviewRow<'_>) -> Option<String>;

const DECISIONS: [&str; 4] = ["accept", "reject", "forbid", "withdraw"];

/// Writes a review sheet. `own_columns` are the columns that reviewers added to the earlier sheet,
/// and `as_of` is the latest change of the index that the rows come from, or 0.
pub(crate) fn write_review(
    rows: &[ReviewRow<'_>],
    own_columns: &[String],
    as_of: u64,
    output: &Output,
) -> Result<()> {
    let mut table = vec![Vec::new(); rows.len() + 1];
    let mut column = |name: &str, is_kept_empty, cell: Cell<'_>| {
        let cells: Vec<Option<String>> = rows.iter().map(cell).collect();
        if is_kept_empty || cells.iter().any(Option::is_some) {
            let cells = [Some(name.to_owned())].into_iter().chain(cells);
            table.iter_mut().zip(cells).for_each(|(row, cell)| row.push(cell.unwrap_or_default()));
        }
    };
    column("source", true, &|row| Some(row.source.to_owned()));
    column("target", true, &|row| Some(row.suggestion?.0.to_owned()));
    column("confidence", true, &|row| Some(format!("{:.3}", row.suggestion?.1)));
    column("decision", true, &|_| None);
    column("correction", true, &|_| None);
    for nth in 0..RUNNERS_UP {
        column(&format!("runner-up {}", nth + 1), true, &|row| row.runners_up.get(nth).cloned());
    }
    column("source language", true, &|row| Some(row.source_lang.to_string()));
    column("target language", true, &|row| Some(row.target_lang.to_string()));

    let has_gaps = rows.iter().any(|row| row.concept.is_some());
    let is_mined = rows.iter().any(|row| row.evidence.is_some());
    column("id", has_gaps, &|row| row.concept?.id.clone());
    if !is_mined {
        column("definition", true, &|row| row.definition.clone());
    }
    column("all terms", false, &|row| Some(all_terms(row.concept?)));
    // The letter keeps a spreadsheet from taking it for a number.
    column("concept key", false, &|row| {
        Some(format!("k{}", hexadecimal(&row.concept?.identity())))
    });
    column("segments", false, &|row| Some(row.evidence?.0.to_string()));
    column("source example", false, &|row| Some(row.evidence?.1[0].clone()));
    column("target example", false, &|row| Some(row.evidence?.1[1].clone()));
    if is_mined {
        column("definition", true, &|row| row.definition.clone());
    } else {
        column("example", false, &|row| row.example.clone());
        column("frequency", false, &|row| row.frequency.clone());
    }
    column("target definition", false, &|row| row.target_definition.clone());
    column("row key", false, &|row| {
        Some(RowKey::write(as_of, [&row.definition, &row.target_definition].map(Option::as_deref)))
    });
    let shown = own_columns.iter().map(|header| (header.clone(), comment_name(header).to_owned()));
    let mut own: Vec<(String, String)> = shown.collect();
    for comment in rows.iter().flat_map(|row| &row.comments) {
        if own.iter().all(|(_, name)| name != comment.name()) {
            own.push((comment.name.clone(), comment.name.clone()));
        }
    }
    for (header, name) in own {
        column(&header, true, &|row| {
            let values =
                row.comments.iter().filter(|comment| comment.name == name).map(Field::value);
            Some(values.collect::<Vec<_>>().join("\n"))
        });
    }

    let is_number = |&at: &usize| ["confidence", "segments", "frequency"].contains(&&*table[0][at]);
    let numbers: Vec<usize> = (0..table[0].len()).filter(is_number).collect();
    write_sheet(&table, &numbers, Some((3, &DECISIONS)), output)
}

/// A concept's terms in every language, best first, as in `en: hub, boss; de: Nabe`.
fn all_terms(concept: &Concept) -> String {
    let of_language = |lang: &Lang| {
        let terms = concept.recommended(lang).into_iter().filter(|term| term.lang() == lang);
        let texts = Vec::from_iter(terms.map(Term::text));
        (!texts.is_empty()).then(|| format!("{lang}: {}", texts.join(", ")))
    };
    Vec::from_iter(concept.languages().into_iter().filter_map(of_language)).join("; ")
}

/// Writes rows under their header, as a workbook or as CSV. [`workbook::to_bytes`] says what
/// `numbers` and `choices` are.
pub(crate) fn write_sheet(
    rows: &[Vec<String>],
    numbers: &[usize],
    choices: Option<(u16, &[&str])>,
    output: &Output,
) -> Result<()> {
    match &*output.format_name() {
        "xlsx" => output.write_as("xlsx", |out| {
            let bytes = workbook::to_bytes(rows, numbers, choices, &mut Losses::default());
            out.write_all(&bytes.map_err(std::io::Error::other)?)
        }),
        "csv" => output.write(|out| delimited::write_csv(rows, out)),
        _ => Err(Error::invalid("a sheet is xlsx or csv; end its name so")),
    }
}
