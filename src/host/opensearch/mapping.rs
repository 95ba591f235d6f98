//! Where each field of an index has its text from, and how a query reaches the field.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use crate::error::{Error, Result};
use crate::host::document::{is_source_of, no_such_field};

const TEXT_TYPES: [&str; 3] = ["text", "match_only_text", "search_as_you_type"];

/// The mappings of all the indexes behind one name.
#[derive(Default)]
pub(in crate::host) struct FieldMappings {
    /// The settings of each field under its full name, those of objects and multi-fields too.
    fields: BTreeMap<String, Value>,
    /// The patterns of the fields that `_source` keeps, if it does not keep all, and of those that it drops.
    includes: Vec<String>,
    excludes: Vec<String>,
}

impl FieldMappings {
    pub(super) fn new(indexes: &Value) -> FieldMappings {
        let mut all = FieldMappings::default();
        for mappings in
            indexes.as_object().into_iter().flat_map(Map::values).map(|own| &own["mappings"])
        {
            all.add("", &mappings["properties"]);
            for (key, patterns) in
                [("includes", &mut all.includes), ("excludes", &mut all.excludes)]
            {
                let listed = mappings["_source"][key].as_array().into_iter().flatten();
                patterns.extend(listed.filter_map(Value::as_str).map(str::to_owned));
            }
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
    /// This fails if `_source` has none of them.
    pub fn sources(&self, name: &str) -> Result<Vec<String>> {
        let name = self.resolve(name)?;
        let is_target =
            |target: &Value| target.as_str().is_some_and(|target| is_source_of(target, name));
        let is_copied = |field: &Value| match &field["copy_to"] {
            Value::Array(targets) => targets.iter().any(is_target),
            target => is_target(target),
        };
        let copied = self.fields.iter().filter(|(_, field)| is_copied(field));
        let mut sources =
            Vec::from_iter([name].into_iter().chain(copied.map(|(name, _)| name.as_str())));
        sources.retain(|source| self.is_in_source(source));
        if sources.is_empty() {
            let message = format!(
                "_source leaves out the field {name}, so its words cannot be read; name other fields"
            );
            return Err(Error::invalid(message));
        }
        Ok(sources.into_iter().map(str::to_owned).collect())
    }

    fn is_in_source(&self, name: &str) -> bool {
        let parents = || name.match_indices('.').map(|(end, _)| &name[..end]).chain([name]);
        let is_among =
            |patterns: &[String]| patterns.iter().any(|own| parents().any(|name| fits(own, name)));
        (self.includes.is_empty() || is_among(&self.includes)) && !is_among(&self.excludes)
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
    fn resolve(&self, name: &str) -> Result<&str> {
        let held = || self.fields.keys().map(String::as_str);
        let (name, field) = self
            .fields
            .get_key_value(&unmarked(name))
            .ok_or_else(|| no_such_field(name, held()))?;
        Ok(field["path"].as_str().unwrap_or(name))
    }
}

/// A field's name without the marks of its nested objects.
pub(in crate::host) fn unmarked(name: &str) -> String {
    name.replace("[]", "")
}

/// Whether a name fits a pattern, in which `*` stands for any text.
fn fits(pattern: &str, name: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == name };
    let ends =
        |name: &str| (0..=name.len()).any(|at| name.get(at..).is_some_and(|end| fits(rest, end)));
    name.strip_prefix(start).is_some_and(ends)
}
