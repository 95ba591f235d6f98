//! Entries whose concept has been removed since their file was made.

use super::links::EntryKey;
use super::reading::FileReading;
use crate::error::Result;
use crate::format::ImportedConcept;
use crate::index::review::ledger::Ledger;
use crate::index::review::past::Fate;
use crate::term::{Action, Concept, Conflict, Field, Term, key};

/// Whether an entry is a concept that was removed, and is to stay so. A glossary's own row yields
/// only to a person's removal. An entry that says anything new is a conflict.
pub(super) fn stays_removed(
    ledger: &Ledger<'_>,
    entry: &ImportedConcept,
    reading: &mut FileReading,
) -> Result<bool> {
    let ImportedConcept { line, concept: row, key, .. } = entry;
    let handle =
        key.as_deref().map_or_else(|| row.handle(), |key| EntryKey::of(key).handle.to_owned());
    let Fate::Removed(removal, was) = ledger.fate(&handle)? else { return Ok(false) };
    let counts = match key {
        Some(_) => !reading.is_void(ledger, removal.change)?,
        None => {
            removal.action == Action::Remove
                && row.source().is_some_and(|own| was.sources().contains(own))
        }
    };
    if !counts {
        return Ok(false);
    }
    let mut versions = vec![was.clone()];
    versions.extend(was.versions.iter().map(|version| version.concept.clone()));
    for step in ledger.history().steps_of(&handle)? {
        versions.extend(step?.1.concepts().cloned());
    }
    let had = |term: &&Term| versions.iter().any(|own| own.position(term).is_some());
    let (known, new): (Vec<&Term>, Vec<&Term>) = row.terms.iter().partition(had);
    if known.is_empty() {
        return Ok(false);
    }
    let news = Vec::from_iter(new.into_iter().map(Term::text).chain(new_lines(row, &versions)));
    if news.is_empty() {
        let remark = format!(
            "{} stays removed; undo change {} to have it back",
            was.label(),
            removal.change
        );
        reading.remarks.push((*line, remark));
        return Ok(true);
    }
    let (stored, given) =
        (Conflict::REMOVED.to_owned(), format!("given {}", Conflict::quoted(news)));
    Ok(!reading.meet(*line, Conflict { what: was.label(), stored, given }))
}

/// The lines of an entry's fields that no version had. Formats join, cut and rename fields, so
/// only their letters are compared.
fn new_lines<'a>(row: &'a Concept, versions: &[Concept]) -> impl Iterator<Item = &'a str> {
    let texts = versions.iter().flat_map(Concept::all_fields).flat_map(Field::texts);
    let known = String::from_iter(texts.map(|text| key::bare(text)));
    let fields = row.all_fields().filter(|field| !field.is_review() && !field.holds_status());
    fields
        .flat_map(|field| field.value().lines())
        .filter(move |line| !known.contains(&key::bare(line)))
}
