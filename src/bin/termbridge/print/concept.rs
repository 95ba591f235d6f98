//! Concepts, and changes to them.

use std::io::Write;

use termbridge::{Change, Concept, Field, Snapshot, Term};

use super::cells::{counted, stdout, write_json, write_table};
use crate::outcome::Outcome;

pub fn json(concepts: &[Concept], snapshot: &Snapshot) -> Outcome {
    let mut out = stdout();
    for concept in concepts {
        write_json(&mut out, &snapshot.with_unique_id(concept.clone())?)?;
    }
    Ok(out.flush()?)
}

pub fn table(concepts: &[Concept], snapshot: &Snapshot) -> Outcome {
    let mut out = stdout();
    for (at, concept) in concepts.iter().enumerate() {
        let mut rows = vec![vec!["id".to_owned(), snapshot.id_of(concept)?]];
        rows.extend(concept.source().map(|source| vec!["source".to_owned(), source.to_owned()]));
        for term in concept.terms() {
            rows.push(vec![term.lang().to_string(), with_status(term)]);
            add_fields(term.fields(), 1, &mut rows);
        }
        add_fields(concept.fields(), 0, &mut rows);
        out.write_all(if at > 0 { b"\n" } else { b"" })?;
        write_table(&mut out, &[], &rows)?;
    }
    Ok(out.flush()?)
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
    let field = |field: &Field| format!("{}: {:.60}", name(field), field.value());
    let terms = concept.terms().iter().map(|term| format!("{} {}", term.lang(), with_status(term)));
    let of_terms = concept.terms().iter().flat_map(Term::fields);
    terms.chain(concept.fields().iter().chain(of_terms).map(field)).collect()
}

/// A line for each concept, with what it gains and what it loses.
pub fn changes(changes: &[Change]) -> Outcome {
    let mut rows = Vec::new();
    for Change { before, after, .. } in changes {
        let Some(concept) = before.as_ref().or(after.as_ref()) else { continue };
        let terms = concept.terms().iter().map(Term::text).collect::<Vec<_>>().join(", ");
        let (verb, difference) = match (before.as_ref().map(parts), after.as_ref().map(parts)) {
            (None, _) => ("add", String::new()),
            (_, None) => ("remove", String::new()),
            (Some(was), Some(is)) => {
                let lost =
                    was.iter().filter(|part| !is.contains(part)).map(|part| format!("-{part}"));
                let gained =
                    is.iter().filter(|part| !was.contains(part)).map(|part| format!("+{part}"));
                ("change", lost.chain(gained).collect::<Vec<_>>().join("; "))
            }
        };
        rows.push(vec![
            verb.to_owned(),
            concept.id().unwrap_or_default().to_owned(),
            terms,
            difference,
        ]);
    }
    let mut out = stdout();
    if !rows.is_empty() {
        write_table(&mut out, &[], &rows)?;
    }
    out.flush()?;
    let count = |verb| counted(rows.iter().filter(|row| row[0] == verb).count(), "concept");
    report!(
        "Would add {}, change {} and remove {}",
        count("add"),
        count("change"),
        count("remove")
    );
    Ok(())
}
