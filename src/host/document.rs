//! The fields of one document that comes as a JSON object.

use std::collections::BTreeSet;

use serde_json::{Map, Value};

use crate::error::{Error, Result};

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

/// Whether a document's value of this name gives a field its text. OpenSearch indexes `title`
/// again as `title.stemmed`.
pub(super) fn is_source_of(name: &str, field: &str) -> bool {
    field.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

pub(crate) fn no_such_field<'a>(name: &str, held: impl Iterator<Item = &'a str>) -> Error {
    let held: Vec<&str> = held.take(40).collect();
    Error::invalid(format!("the host has no field {name}; it has {}", held.join(", ")))
}
