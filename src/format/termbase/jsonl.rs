//! JSON Lines: a record a line, as the index stores it, or a flat object with a key a language.

use std::io::{self, Write};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::table::Table;
use super::table::row::Row;
use crate::error::{Error, ErrorKind, Result};
use crate::format::Imported;
use crate::format::exchange::export::Export;
use crate::format::io::bytes::Bytes;
use crate::format::io::text::at_line;
use crate::term::{Concept, Decision, Entry, Field, Record, Term, key};

type Object = Map<String, Value>;

pub(crate) fn read(bytes: Bytes, imported: &mut Imported) -> Result<()> {
    let (mut lines, mut flat) = (bytes.lines()?, Table::default());
    while let Some((number, line)) = lines.next_line()? {
        if key::is_blank(line) {
            continue;
        }
        let located = |error| at_line(error, number);
        let object = serde_json::from_str(line).map_err(not_json).map_err(located)?;
        match record(object, number, imported).map_err(located)? {
            Ok(record) => imported.push(number, record),
            Err(object) => {
                let (names, cells) = pairs(object).unzip();
                flat.read_labelled(names, Row { line: number, cells }, imported)?;
            }
        }
    }
    flat.finish(imported);
    Ok(())
}

pub(crate) fn not_json(cause: serde_json::Error) -> Error {
    let cause = cause.to_string();
    if cause.starts_with("recursion limit") {
        return Error::new(
            ErrorKind::LimitExceeded,
            "past the nesting limit, which is 128 levels for JSON; flatten it",
        );
    }
    let cause = cause.replace(" at line 1 column ", " at column ");
    Error::invalid(format!("{cause:.200}; write one JSON object on each line"))
}

fn parse<T: DeserializeOwned>(value: Value) -> Result<T> {
    serde_json::from_value(value).map_err(not_json)
}

/// Gives the object back if it is flat.
fn record(
    mut object: Object,
    line: u64,
    imported: &mut Imported,
) -> Result<Result<Record, Object>> {
    let mut inner =
        |key| object.get(key).is_some_and(Value::is_object).then(|| object.remove(key))?;
    if let Some(candidate) = inner("candidate") {
        return Ok(Ok(Record::Candidate(term(candidate, line, imported)?)));
    }
    if let Some(decision) = inner("decision") {
        let decision: Decision = parse(decision)?;
        return decision.validate().map(|()| Ok(Record::Decision(decision)));
    }
    let mut object = inner("concept").map_or(Ok(object), parse)?;
    let Some(terms) = object.remove("terms") else { return Ok(Err(object)) };
    let terms = parse::<Vec<Value>>(terms)?.into_iter().map(|value| term(value, line, imported));
    let mut take = |key| object.remove(key).and_then(text);
    let mut concept = Concept {
        source: take("source"),
        id: take("id"),
        terms: terms.collect::<Result<_>>()?,
        ..Concept::new()
    };
    concept.fields = listed_fields(&mut object)?;
    concept.fields.extend(pairs(object).map(|(name, value)| Field::new(name, value)));
    Ok(Ok(Record::Concept(concept)))
}

fn term(value: Value, line: u64, imported: &mut Imported) -> Result<Term> {
    let mut object: Object = parse(value)?;
    let mut required = |key| {
        object
            .remove(key)
            .and_then(text)
            .ok_or_else(|| Error::invalid(format!("a term has no {key:?}; give it one")))
    };
    let mut term = Term::in_lang(imported.lang(&required("lang")?)?, &required("text")?)?;
    term.reviewed = object.remove("reviewed") == Some(Value::Bool(true));
    term.fields = listed_fields(&mut object)?;
    Ok(pairs(object)
        .fold(term, |term, (name, value)| imported.annotate(term, Field::new(name, value), line)))
}

fn listed_fields(object: &mut Object) -> Result<Vec<Field>> {
    let fields: Option<Vec<Field>> = object.remove("fields").map_or(Ok(None), parse)?;
    let with_usual_role = |field: Field| {
        let usual = Field::new(field.name(), "").role().filter(|_| field.role().is_none());
        usual.into_iter().fold(field, Field::with_role)
    };
    let fields: Vec<Field> = fields.into_iter().flatten().map(with_usual_role).collect();
    Field::validate_all(&fields).map(|()| fields)
}

/// Each key with its text, once for each item of a list.
fn pairs(object: Object) -> impl Iterator<Item = (String, String)> {
    object.into_iter().flat_map(|(name, value)| {
        let items = if let Value::Array(items) = value { items } else { vec![value] };
        items.into_iter().filter_map(text).map(move |text| (name.clone(), text))
    })
}

fn text(value: Value) -> Option<String> {
    match value {
        Value::Null => None,
        Value::String(text) => Some(text),
        other => Some(other.to_string()),
    }
}

pub(crate) fn write(export: &mut Export, out: &mut dyn Write) -> io::Result<()> {
    #[derive(Serialize)]
    struct Keyed<'a> {
        #[serde(flatten)]
        concept: &'a Concept,
        #[serde(rename = "concept key")]
        key: &'a str,
    }
    for Entry { concept, key, .. } in &export.entries {
        serde_json::to_writer(&mut *out, &Keyed { concept, key })?;
        writeln!(out)?;
    }
    export.concepts = export.entries.len();
    export.others.iter().try_for_each(|record| {
        serde_json::to_writer(&mut *out, record)?;
        writeln!(out)
    })
}
