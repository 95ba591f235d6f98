//! JSON Lines: a record a line, as the index stores it, or a flat object with a key a language.

use std::io::{self, Write};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::table::Table;
use super::table::row::Row;
use crate::error::{Error, ErrorKind, Result};
use crate::format::exchange::export::Export;
use crate::format::io::bytes::Bytes;
use crate::format::{BackupLine, Imported};
use crate::term::{Concept, Decision, Entry, Field, Record, Role, Term, key, limits};

type Object = Map<String, Value>;

pub(crate) fn read(bytes: Bytes, imported: &mut Imported) -> Result<()> {
    let mut flat = Table::default();
    bytes.lines()?.for_each(|line, text| {
        if key::is_blank(text) {
            return Ok(());
        }
        let mut object: Object = serde_json::from_str(text).map_err(not_json)?;
        if let (1, Some((name, Value::Object(_)))) = (object.len(), object.iter().next())
            && ["history", "origin"].contains(&&**name)
        {
            let backup = imported.backup.get_or_insert_default();
            match object.remove("history") {
                Some(history) => backup.history.push((line, history.to_string())),
                None => {
                    if let BackupLine::Origin { of, rows } = parse(object.into())? {
                        backup.rows.insert(of, rows);
                    }
                }
            }
            return Ok(());
        }
        let Some(record) = record(&mut object, line, imported)? else {
            let (names, cells) = pairs(object, imported)?.into_iter().unzip();
            return flat.read_keyed(names, Row { line, cells }, imported);
        };
        imported.push(line, record);
        Ok(())
    })?;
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

/// Takes the record out of an object, unless the object is flat.
fn record(object: &mut Object, line: u64, imported: &mut Imported) -> Result<Option<Record>> {
    let mut inner =
        |key| object.get(key).is_some_and(Value::is_object).then(|| object.remove(key))?;
    if let Some(candidate) = inner("candidate") {
        return Ok(Some(Record::Candidate(term(candidate, line, imported)?)));
    }
    if let Some(decision) = inner("decision") {
        let decision: Decision = parse(decision)?;
        return decision.validate().map(|()| Some(Record::Decision(decision)));
    }
    if let Some(concept) = inner("concept") {
        *object = parse(concept)?;
    }
    let Some(terms) = object.remove("terms") else { return Ok(None) };
    let terms = parse::<Vec<Value>>(terms)?.into_iter().map(|value| term(value, line, imported));
    let [source, id] = ["source", "id"].map(|key| object.remove(key).and_then(text));
    let (terms, mut fields) = (terms.collect::<Result<_>>()?, listed_fields(object)?);
    fields.extend(other_fields(std::mem::take(object), imported)?);
    Ok(Some(Record::Concept(Concept { source, id, terms, fields, ..Concept::new() })))
}

fn term(value: Value, line: u64, imported: &mut Imported) -> Result<Term> {
    let mut object: Object = parse(value)?;
    let mut required = |key| {
        let lacking = || Error::invalid(format!("a term has no {key:?}; give it one"));
        object.remove(key).and_then(text).ok_or_else(lacking)
    };
    let mut term = Term::in_lang(imported.lang(&required("lang")?)?, &required("text")?)?;
    term.reviewed = object.remove("reviewed") == Some(Value::Bool(true));
    term.fields = listed_fields(&mut object)?;
    let fields = other_fields(object, imported)?;
    Ok(imported.annotate(term, fields, line))
}

fn other_fields(object: Object, imported: &mut Imported) -> Result<Vec<Field>> {
    Ok(pairs(object, imported)?.into_iter().map(|(name, value)| Field::new(name, value)).collect())
}

fn listed_fields(object: &mut Object) -> Result<Vec<Field>> {
    let fields: Option<Vec<Field>> = object.remove("fields").map_or(Ok(None), parse)?;
    let mut fields = fields.unwrap_or_default();
    fields.iter_mut().for_each(|field| field.role = field.role.or(Role::of_name(&field.name)));
    Field::validate_all(&fields).map(|()| fields)
}

/// Each key with its text, once for each item of a list.
fn pairs(object: Object, imported: &mut Imported) -> Result<Vec<(String, String)>> {
    let mut pairs = Vec::new();
    for (name, value) in object {
        let items = if let Value::Array(items) = value { items } else { vec![value] };
        limits::FIELDS.check(pairs.len() + items.len())?;
        imported.repeat(items.len().saturating_sub(1) * (name.len() + size_of::<Field>()))?;
        pairs.extend(items.into_iter().filter_map(text).map(|text| (name.clone(), text)));
    }
    Ok(pairs)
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
    fn line(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
        serde_json::to_writer(&mut *out, value)?;
        writeln!(out)
    }
    for Entry { concept, key, .. } in &export.entries {
        line(&Keyed { concept, key }, out)?;
    }
    export.concepts = export.entries.len();
    export.others.iter().try_for_each(|record| line(record, out))?;
    let mut backup = export.backup.take().into_iter().flatten();
    backup.try_for_each(|read| line(&read.map_err(io::Error::other)?, out))
}
