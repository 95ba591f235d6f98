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

/// Visits every document of a file, and then fails if no document had one of the fields. An empty
/// file fails too: it is mostly an export that broke off, and its harvest would drop every word.
pub(super) fn read_file(
    input: &Input,
    fields: &[&str],
    mut visit: impl FnMut(&Document<'_>) -> Result<()>,
) -> Result<()> {
    let (mut seen, mut missing, mut is_empty) = (BTreeSet::new(), fields.to_vec(), true);
    input.for_each_line(|_, line| {
        if key::is_blank(line) {
            return Ok(());
        }
        let object = serde_json::from_str(line).map_err(not_json)?;
        let document = Document::new(&object);
        is_empty &= document.0.is_empty();
        for (name, _) in &document.0 {
            missing.retain(|field| !is_source_of(name, field));
            if !missing.is_empty() && seen.len() < MOST_NAMES {
                seen.insert(name.clone());
            }
        }
        visit(&document)
    })?;
    let fault = match missing.first() {
        _ if is_empty => Error::invalid("it has no documents; give a JSON object on each line"),
        Some(field) => no_such_field(field, seen.iter().map(String::as_str)),
        None => return Ok(()),
    };
    Err(input.blame(fault))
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
