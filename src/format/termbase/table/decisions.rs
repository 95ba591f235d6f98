//! Reads the decisions that a person wrote on a review sheet.

use super::row::Row;
use crate::error::{Error, Result};
use crate::format::Imported;
use crate::format::io::text::at_line;
use crate::term::key;
use crate::term::key::bare;
use crate::term::{Decision, Identity, Term, Verdict};

const ACCEPTING: &str = "accept accepted approve approved ok okay yes y true oui ja";

const REJECTING: &str = "reject rejected no n false non nein";

/// These could be a decision, a doubt or a translation.
const UNCLEAR: &str = "x a r maybe skip unsure todo check wrong right correct good bad";

fn column(header: &Row, name: &str) -> Option<usize> {
    header.cells.iter().position(|cell| bare(cell) == name)
}

pub(super) fn is_header(row: &Row) -> bool {
    ["decision", "source", "target"].iter().all(|name| column(row, name).is_some())
}

pub(super) fn read(
    header: &Row,
    rows: impl Iterator<Item = Result<Row>>,
    imported: &mut Imported,
) -> Result<()> {
    let names = [
        "source",
        "target",
        "decision",
        "correction",
        "sourcelanguage",
        "targetlanguage",
        "conceptkey",
    ];
    let columns = names.map(|name| column(header, name));
    for row in rows {
        let row = row?;
        let [source, target, decision, correction, from, to, concept] =
            columns.map(|at| at.map_or("", |at| row.cell(at)));
        if key::is_blank(decision) && key::is_blank(correction) || is_header(&row) {
            continue;
        }
        let (from, to) = (
            imported.lang_or_given(Some(from), 0, row.line)?,
            imported.lang_or_given(Some(to), 1, row.line)?,
        );
        let mut decide = || {
            let source = Term::in_lang(from.clone(), source)?;
            for (verdict, text) in verdicts(target, decision, correction)? {
                let term = Term::in_lang(to.clone(), text)?;
                if verdict == Verdict::Accepted && !concept.is_empty() {
                    imported.additions.push((row.line, identity(concept)?, term));
                    imported.report.decisions += 1;
                } else {
                    imported.push(row.line, Decision::record(verdict, [source.clone(), term])?);
                }
            }
            Ok(())
        };
        decide().map_err(|error| at_line(error, row.line))?;
    }
    Ok(())
}

/// What a row says about which terms. A correction rejects the suggestion, unless that is accepted.
fn verdicts<'a>(
    target: &'a str,
    decision: &'a str,
    correction: &'a str,
) -> Result<Vec<(Verdict, &'a str)>> {
    let word = bare(decision);
    let is_among = |words: &str| words.split(' ').any(|known| known == word);
    let is_slip = |meant: &&str| strsim::osa_distance(&word, meant) <= 1;
    let is_unclear = is_among(UNCLEAR)
        || !word.contains(char::is_alphabetic)
        || ["accept", "accepted", "reject", "rejected"].iter().any(is_slip)
        || decision
            .split(|c: char| !c.is_alphabetic())
            .any(|part| ["accept", "reject"].contains(&&*part.to_lowercase()));
    let (verdict, correction) = match () {
        () if is_among(ACCEPTING) => (Verdict::Accepted, correction),
        () if is_among(REJECTING) || key::is_blank(decision) => (Verdict::Rejected, correction),
        () if !is_unclear && key::is_blank(correction) => (Verdict::Rejected, decision),
        () => {
            return Err(Error::invalid(format!(
                "the decision {decision:?} is unclear; write accept or reject, or put a term under correction"
            )));
        }
    };
    if verdict == Verdict::Accepted && key::is_blank(target) && key::is_blank(correction) {
        return Err(Error::invalid(
            "there is no suggestion to accept; put a term under correction",
        ));
    }
    // A rejection covers every letter case, so it would hide a correction of case alone.
    let is_corrected_case =
        key::canonical(target).to_lowercase() == key::canonical(correction).to_lowercase();
    let all =
        [(verdict, if is_corrected_case { "" } else { target }), (Verdict::Accepted, correction)];
    Ok(all.into_iter().filter(|(_, text)| !key::is_blank(text)).collect())
}

pub(crate) fn identity(key: &str) -> Result<Identity> {
    let number =
        key.strip_prefix(['k', 'K']).and_then(|digits| u128::from_str_radix(digits, 16).ok());
    number
        .map(u128::to_be_bytes)
        .ok_or_else(|| Error::invalid("the concept key was changed; write the sheet again"))
}
