//! Documents that come as JSON objects, from a file or from a server.

use std::collections::BTreeSet;

use serde_json::{Map, Value};

use crate::error::{Error, Result};
use crate::format::{Input, not_json};
use crate::term::key;

/// Enough of the fields' names to show a user what was meant.
const MOST_NAMES: usize = 1000;

/// A document's values, under names that have a dot for each level of objects.
pub(super) struct Document<'a>(pub Vec<(String, &'a Value)>);

impl<'a> Document<'a> {
    pub fn new(object: &'a Map<String, Value>) -> Document<'a> {
        let mut document = Document(Vec::new());
        object.iter().for_each(|(name, value)| document.add(name.clone(), value));
        document
    }

    fn add(&mut self, name: String, value: &'a Value) {
        match value {
            Value::Array(items) => items.iter().for_each(|item| self.add(name.clone(), item)),
            Value::Object(parts) => {
                parts.iter().for_each(|(part, value)| self.add(format!("{name}.{part}"), value))
            }
            _ => self.0.push((name, value)),
        }
    }

    pub fn texts(&self, field: &str) -> impl Iterator<Item = &'a str> {
        self.0
            .iter()
            .filter(move |(name, _)| is_source_of(name, field))
            .filter_map(|(_, value)| value.as_str())
    }

    pub fn id(&self, field: &str) -> Result<String> {
        match self.0.iter().find(|(name, _)| name == field).map(|(_, value)| value) {
            Some(Value::String(id)) => Ok(id.clone()),
            Some(Value::Number(id)) => Ok(id.to_string()),
            _ => {
                let held: BTreeSet<&str> =
                    self.0.iter().map(|(name, _)| name.as_str()).take(40).collect();
                let held = Vec::from_iter(held).join(", ");
                Err(Error::invalid(format!(
                    "a document has no id in {field}; its fields are {held}"
                )))
            }
        }
    }
}

/// Visits every document of a file.
pub(super) fn read_file(
    input: &Input,
    mut visit: impl FnMut(&Document<'_>) -> Result<()>,
) -> Result<()> {
    input.for_each_line(|_, line| match key::is_blank(line) {
        true => Ok(()),
        false => visit(&Document::new(&serde_json::from_str(line).map_err(not_json)?)),
    })
}

/// Watches documents go by, for the fields that none of them has.
pub(super) struct FieldWatch {
    /// The fields that have not been seen.
    pub missing: Vec<String>,
    seen: BTreeSet<String>,
    pub documents: u64,
}

impl FieldWatch {
    pub fn new(fields: Vec<String>) -> FieldWatch {
        FieldWatch { missing: fields, seen: BTreeSet::new(), documents: 0 }
    }

    pub fn note(&mut self, document: &Document<'_>) {
        self.documents += u64::from(!document.0.is_empty());
        for (name, _) in &document.0 {
            self.missing.retain(|field| !is_source_of(name, field));
            if !self.missing.is_empty() && self.seen.len() < MOST_NAMES {
                self.seen.insert(name.clone());
            }
        }
    }

    /// Fails if there was no document, or none that had one of the fields. An empty host is mostly an
    /// export that broke off, and its harvest would drop every word.
    pub fn finish(&self) -> Result<()> {
        if self.documents == 0 {
            return Err(Error::invalid("it has no documents"));
        }
        let Some(field) = self.missing.first() else { return Ok(()) };
        let held = Vec::from_iter(self.seen.iter().map(String::as_str).take(40)).join(", ");
        Err(Error::invalid(format!("no document has a stored field {field}; they have {held}")))
    }
}

/// Whether a document's value of this name gives a field its text. OpenSearch indexes `title`
/// again as `title.stemmed`.
pub(super) fn is_source_of(name: &str, field: &str) -> bool {
    field.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

pub(super) fn no_such_field<'a>(name: &str, held: impl Iterator<Item = &'a str>) -> Error {
    let held: Vec<&str> = held.take(40).collect();
    Error::invalid(format!("the host has no field {name}; it has {}", held.join(", ")))
}
