//! Reads the decisions that a person wrote on a review sheet.

use super::column::naming;
use super::label;
use super::row::Row;
use crate::error::{Error, Result};
use crate::format::exchange::marks::{Mark, RowKey, Ruling, TypedDefinition};
use crate::format::io::text::{AtLine, at_line, is_among};
use crate::format::{Imported, Input};
use crate::term::key::{self, bare};
use crate::term::{Field, Identity, Lang, Term};

/// The words for yes and no. The second line of each list is what spreadsheets call true and false
/// in their languages.
const ACCEPTING: &str = "accept accepted approve approved ok okay yes y oui ja \
    true vrai wahr verdadero vero verdadeiro waar sant sand sann tosi prawda pravda igaz dogru истина";
const REJECTING: &str = "reject rejected no n non nein \
    false faux falsch falso onwaar falskt falsk usann epatosi falsz nepravda hamis yanlis ложь";

/// Words under `decision` that are no translation, even where the index has such a term.
const UNCLEAR: &str = "x a r maybe skip unsure todo check wrong right correct good bad";

/// The columns that a decision is read from, without spaces.
const READ: [&str; 10] = [
    "source",
    "target",
    "decision",
    "correction",
    "sourcelanguage",
    "targetlanguage",
    "conceptkey",
    "rowkey",
    "definition",
    "targetdefinition",
];
/// The columns that only inform the reviewer. Any other column is the reviewer's own.
const SHOWN: &str = "confidence runnerup id allterms example frequency segments \
    sourceexample targetexample";

fn name(header: &str, input: &Input) -> String {
    bare(label::told(header, input).unwrap_or(header))
}

/// The field that a reviewer's own column is stored as.
pub(crate) fn comment_name(header: &str) -> &str {
    match &*bare(header) {
        "reviewer" | "reviewedby" => Field::REVIEWED_BY,
        _ if header.is_empty() => "comment",
        _ => header,
    }
}

/// Whether a row is a review sheet's header, even if some of its names are changed or deleted.
pub(super) fn is_header(row: &Row, input: &Input) -> bool {
    let names: Vec<String> = row.cells.iter().map(|cell| name(cell, input)).collect();
    let count = |wanted: &[&str]| {
        wanted.iter().filter(|&&own| names.iter().any(|name| name == own)).count()
    };
    count(&READ[..3]) == 3
        || count(&["source", "target", "confidence", "sourcelanguage", "targetlanguage"]) == 5
        || count(&["confidence", "decision", "correction", "runnerup1", "runnerup2"]) >= 2
}

/// Refuses the rows of a sheet whose whole header is gone.
pub(super) fn refuse_headless(rows: &[Row], imported: &mut Imported) -> Result<()> {
    let is_of_a_sheet = |row: &Row| {
        let confidence = row.cell(2).replace(',', ".").parse::<f32>();
        let is_tag = |at: usize| row.cell(at).len() < 8 && row.cell(at).parse::<Lang>().is_ok();
        confidence.is_ok_and(|number| (0.0..=1.0).contains(&number)) && is_tag(8) && is_tag(9)
    };
    if rows.is_empty() || !rows.iter().all(is_of_a_sheet) {
        return Ok(());
    }
    imported.review.get_or_insert_default();
    let message = "it is a review sheet that has lost its header; put that back";
    Err(at_line(Error::invalid(message), rows[0].line))
}

pub(super) fn read(
    header: &Row,
    rows: impl Iterator<Item = Result<Row>>,
    imported: &mut Imported,
) -> Result<()> {
    let input = imported.input.clone();
    let names: Vec<String> = header.cells.iter().map(|cell| name(cell, &input)).collect();
    let is_own = |at: usize| {
        let name = names.get(at).map_or("", |name| name.trim_end_matches(char::is_numeric));
        !READ.contains(&name) && !is_among(name, SHOWN)
    };
    let own = header.filled().filter(|&(at, _)| is_own(at)).map(|(_, name)| name.to_owned());
    imported.review.get_or_insert_default().own_columns.extend(own);

    let columns = READ.map(|wanted| names.iter().position(|name| name == wanted));
    if let Some((&lost, _)) = READ.iter().zip(columns).take(3).find(|(_, at)| at.is_none()) {
        let header_now =
            header.filled().find(|&(at, _)| is_own(at)).map_or("HEADER", |(_, name)| name);
        let error = Error::invalid(format!(
            "it is a review sheet with no column {lost:?}; put that back, or say which holds it"
        ));
        return Err(at_line(error.with_remedy(naming(header_now, lost)), header.line));
    }
    for row in rows {
        let row = row?;
        if is_header(&row, &input) {
            continue;
        }
        let comment = |(at, text): (usize, &str)| Field::new(comment_name(header.cell(at)), text);
        let comments: Vec<Field> =
            row.filled().filter(|&(at, _)| is_own(at)).map(comment).collect();
        let cells = columns.map(|at| at.map_or("", |at| row.cell(at)));
        let [source, target, decision, correction, from, to, concept, key, definitions @ ..] =
            cells;
        let (line, key) = (row.line, RowKey::read(key));
        let is_marked = !key::is_blank(decision) || !key::is_blank(correction);
        let is_typed = |&side: &usize| {
            let is_shown =
                |key: &RowKey| key.shown[side] == TypedDefinition::mark(definitions[side]);
            !key::is_blank(definitions[side]) && !key.as_ref().is_some_and(is_shown)
        };
        let typed = Vec::from_iter([0, 1].into_iter().filter(is_typed));
        let is_cleared = |side: usize| {
            let was_shown =
                key.as_ref().is_some_and(|key| key.shown[side] != TypedDefinition::mark(""));
            was_shown
                && columns[READ.len() - 2 + side].is_some()
                && key::is_blank(definitions[side])
        };
        if is_cleared(0) || is_cleared(1) {
            imported.remark(
                line,
                "an empty cell leaves the definition as it is; edit the concept to clear it",
            );
        }
        imported.report.concepts += usize::from(!typed.is_empty() && key.is_some());
        if !is_marked && !comments.is_empty() {
            let undecided = (line, source.to_owned(), comments.clone());
            imported.review.get_or_insert_default().undecided.push(undecided);
        }
        if !is_marked && typed.is_empty() {
            continue;
        }
        let languages = [
            imported.lang_or_given(Some(from), 0, line)?,
            imported.lang_or_given(Some(to), 1, line)?,
        ];
        let read = mark(line, [source, target, decision, correction, concept], languages, comments);
        let mark = Mark { as_of: key.as_ref().map(|key| key.as_of), ..read.at_line(line)? };
        let review = imported.review.get_or_insert_default();
        let terms = [Some(&mark.source), mark.correction.as_ref().or(mark.suggestion.as_ref())];
        for side in typed {
            // A target's definition that a sheet may have shown is that of the suggestion.
            let suggestion = mark.suggestion.as_ref().filter(|_| side == 1 && key.is_none());
            review.definitions.extend(suggestion.or(terms[side]).map(|term| TypedDefinition {
                line,
                term: term.clone(),
                is_of_target: side == 1,
                partner: terms[1 - side].cloned(),
                concept: mark.concept.filter(|_| side == 0),
                text: definitions[side].to_owned(),
                as_of: mark.as_of,
                shown: key.as_ref().map(|key| key.shown[side].clone()),
            }));
        }
        review.marks.extend(is_marked.then_some(mark));
    }
    Ok(())
}

/// A correction rejects the suggestion, unless that is accepted.
fn mark(line: u64, cells: [&str; 5], [from, to]: [Lang; 2], comments: Vec<Field>) -> Result<Mark> {
    let [source, target, decision, correction, concept] = cells;
    let word = bare(decision);
    let may_be_term = !is_among(&word, UNCLEAR) && word.contains(char::is_alphabetic);
    let ruling = match &*word {
        _ if is_among(&word, ACCEPTING) => Some(Ruling::Accept),
        _ if is_among(&word, REJECTING) || key::is_blank(decision) => Some(Ruling::Reject),
        "forbid" | "forbidden" => Some(Ruling::Forbid),
        "withdraw" | "withdrawn" => Some(Ruling::Withdraw),
        _ if may_be_term && key::is_blank(correction) => None,
        _ => return Err(Mark::unclear(decision)),
    };
    let term =
        |text: &str| (!key::is_blank(text)).then(|| Term::in_lang(to.clone(), text)).transpose();
    let (suggestion, correction) =
        (term(target)?, term(if ruling.is_some() { correction } else { decision })?);
    let needs_term = matches!(ruling, Some(Ruling::Accept | Ruling::Forbid));
    if needs_term && suggestion.is_none() && correction.is_none() {
        let message = "there is no suggestion to decide on; put a term under correction";
        return Err(Error::invalid(message));
    }
    Ok(Mark {
        line,
        source: Term::in_lang(from, source)?,
        suggestion,
        ruling: ruling.unwrap_or(Ruling::Reject),
        correction,
        is_in_doubt: ruling.is_none(),
        concept: (!concept.is_empty()).then(|| identity(concept)).transpose()?,
        comments,
        as_of: None,
    })
}

fn identity(key: &str) -> Result<Identity> {
    let number =
        key.strip_prefix(['k', 'K']).and_then(|digits| u128::from_str_radix(digits, 16).ok());
    number
        .map(u128::to_be_bytes)
        .ok_or_else(|| Error::invalid("the concept key was changed; write the sheet again"))
}
