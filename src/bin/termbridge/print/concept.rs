//! Concepts, and changes to them.

use std::collections::HashSet;

use termbridge::{Change, Concept, Field, Snapshot, Term};

use super::cells::{self, counted};
use crate::outcome::Outcome;

/// The most characters that a line shows of a field, or of a concept's terms.
const MOST_SHOWN: usize = 80;

pub fn table(concepts: &[Concept], snapshot: &Snapshot) -> Outcome {
    for (at, concept) in concepts.iter().enumerate() {
        let mut rows = vec![vec!["id".to_owned(), snapshot.id_of(concept)?]];
        if let Some(source) = concept.source() {
            rows.push(vec!["source".to_owned(), source.to_owned()]);
        }
        for term in concept.terms() {
            rows.push(vec![term.lang().to_string(), with_status(term)]);
            add_fields(term.fields(), 1, &mut rows);
        }
        add_fields(concept.fields(), 0, &mut rows);
        if at > 0 {
            cells::lines([""])?;
        }
        cells::table(&[], &rows)?;
    }
    Ok(())
}

fn name(field: &Field) -> String {
    field.lang().map_or(field.name().to_owned(), |lang| format!("{}@{lang}", field.name()))
}

fn add_fields(fields: &[Field], depth: usize, rows: &mut Vec<Vec<String>>) {
    for field in fields {
        let link = field.target().filter(|&target| target != field.value());
        let value =
            link.map_or(field.value().to_owned(), |target| format!("{} <{target}>", field.value()));
        rows.push(vec!["  ".repeat(depth) + &name(field), value]);
        add_fields(field.details(), depth + 1, rows);
    }
}

fn with_status(term: &Term) -> String {
    term.status().map_or(term.text().to_owned(), |status| format!("{} ({status})", term.text()))
}

/// Each term and field, in a few words.
fn parts(concept: &Concept) -> Vec<String> {
    let field = |field: &Field| format!("{}: {}", name(field), field.value());
    let terms = concept.terms().iter().map(|term| format!("{} {}", term.lang(), with_status(term)));
    let of_terms = concept.terms().iter().flat_map(Term::fields);
    terms.chain(concept.fields().iter().chain(of_terms).map(field)).collect()
}

/// The cells that show a changed concept, with the terms and fields that it gains and loses.
pub fn change(Change { before, after, .. }: &Change) -> Option<Vec<String>> {
    let concept = before.as_ref().or(after.as_ref())?;
    let terms = concept.terms().iter().map(Term::text).collect::<Vec<_>>().join(", ");
    let (verb, difference) = match (before.as_ref().map(parts), after.as_ref().map(parts)) {
        (None, _) => ("add", String::new()),
        (_, None) => ("remove", String::new()),
        (Some(was), Some(is)) => {
            let only = |sign: char, own: &[String], other: &[String]| {
                let other = HashSet::<&String>::from_iter(other);
                let own = own.iter().filter(|part| !other.contains(part));
                Vec::from_iter(own.map(|part| format!("{sign}{part:.MOST_SHOWN$}")))
            };
            ("change", [only('-', &was, &is), only('+', &is, &was)].concat().join("; "))
        }
    };
    let id = concept.id().unwrap_or_default();
    Some(vec![verb.to_owned(), id.to_owned(), format!("{terms:.MOST_SHOWN$}"), difference])
}

/// Prints a line for each concept that would change.
pub fn changes(changes: &[Change]) -> Outcome {
    let rows = Vec::from_iter(changes.iter().filter_map(change));
    cells::table(&[], &rows)?;
    let count = |verb| counted(rows.iter().filter(|row| row[0] == verb).count(), "concept");
    let [added, changed, removed] = ["add", "change", "remove"].map(count);
    report!("Would add {added}, change {changed} and remove {removed}");
    Ok(())
}
