//! Where each field of an index has its text from, and how a query reaches the field.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use crate::error::Result;
use crate::host::document::{is_source_of, no_such_field};

const TEXT_TYPES: [&str; 3] = ["text", "match_only_text", "search_as_you_type"];

/// The mappings of all the indexes behind one name.
#[derive(Default)]
pub(in crate::host) struct FieldMappings {
    /// The settings of each field under its full name, those of objects and multi-fields too.
    fields: BTreeMap<String, Value>,
    /// Whether `_source` may lack some fields.
    pub filters_source: bool,
}

impl FieldMappings {
    pub(super) fn new(indexes: &Value) -> FieldMappings {
        let mut all = FieldMappings::default();
        for mappings in
            indexes.as_object().into_iter().flat_map(Map::values).map(|own| &own["mappings"])
        {
            all.add("", &mappings["properties"]);
            all.filters_source |= mappings["_source"].is_object();
        }
        all
    }

    fn add(&mut self, prefix: &str, properties: &Value) {
        for (name, field) in properties.as_object().into_iter().flatten() {
            if field["type"].is_string() {
                self.fields.insert(format!("{prefix}{name}"), field.clone());
            }
            for inner in ["properties", "fields"] {
                self.add(&format!("{prefix}{name}."), &field[inner]);
            }
        }
    }

    pub fn text_fields(&self) -> Vec<String> {
        let is_text = |field: &Value| TEXT_TYPES.iter().any(|&kind| field["type"] == kind);
        self.fields
            .iter()
            .filter(|(_, field)| is_text(field))
            .map(|(name, _)| name.clone())
            .collect()
    }

    /// The fields of `_source` that give a field its text: its own, and those that are copied to it.
    pub fn sources(&self, name: &str) -> Result<Vec<String>> {
        let name = self.resolve(name)?;
        let is_target =
            |target: &Value| target.as_str().is_some_and(|target| is_source_of(target, name));
        let is_copied = |field: &Value| match &field["copy_to"] {
            Value::Array(targets) => targets.iter().any(is_target),
            target => is_target(target),
        };
        let copied = self.fields.iter().filter(|(_, field)| is_copied(field));
        Ok([name.to_owned()].into_iter().chain(copied.map(|(name, _)| name.clone())).collect())
    }

    /// The name to search a field by, which has `[]` after each nested object that the field is in.
    pub fn searched(&self, name: &str) -> Result<String> {
        let mut name = self.resolve(name)?.to_owned();
        for (end, _) in name.clone().rmatch_indices('.') {
            if self.fields.get(&name[..end]).is_some_and(|object| object["type"] == "nested") {
                name.insert_str(end, "[]");
            }
        }
        Ok(name)
    }

    /// Follows an alias.
    fn resolve<'a>(&'a self, name: &'a str) -> Result<&'a str> {
        let field = self.fields.get(name);
        let field =
            field.ok_or_else(|| no_such_field(name, self.fields.keys().map(String::as_str)))?;
        Ok(field["path"].as_str().unwrap_or(name))
    }
}
