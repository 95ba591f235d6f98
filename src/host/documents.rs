//! Documents that come as JSON objects, from a file or from a server.

use std::collections::BTreeSet;

use serde_json::{Map, Value};

use super::document::{Document, is_source_of, no_such_field};
use super::opensearch::OpenSearchClient;
use crate::error::{Error, Result};
use crate::format::{Input, not_json};
use crate::term::key;

/// Enough of the fields' names to show a user what was meant.
const MOST_NAMES: usize = 1000;

#[derive(Clone, Copy)]
pub(super) enum Documents<'a> {
    File(&'a Input),
    OpenSearch(&'a OpenSearchClient),
}

impl Documents<'_> {
    /// Visits every document, and then fails if no document of a file had one of the fields. An empty
    /// file fails too: it is mostly an export that broke off, and its harvest would drop every word.
    pub fn read(
        self,
        fields: &[&str],
        mut visit: impl FnMut(&Document<'_>) -> Result<()>,
    ) -> Result<()> {
        let (mut seen, mut missing, mut is_empty) = (BTreeSet::new(), fields.to_vec(), true);
        let mut read = |object: Map<String, Value>| {
            let document = Document::new(&object);
            is_empty &= document.0.is_empty();
            if !missing.is_empty() {
                for (name, _) in &document.0 {
                    missing.retain(|field| !is_source_of(name, field));
                    seen.extend((seen.len() < MOST_NAMES).then(|| name.clone()));
                }
            }
            visit(&document)
        };
        let input = match self {
            Documents::OpenSearch(client) => return client.scroll(fields, read),
            Documents::File(input) => input,
        };
        input.for_each_line(|_, line| match key::is_blank(line) {
            true => Ok(()),
            false => read(serde_json::from_str(line).map_err(not_json)?),
        })?;
        let fault = match missing.first() {
            _ if is_empty => Error::invalid("it has no documents; give a JSON object on each line"),
            Some(field) => no_such_field(field, seen.iter().map(String::as_str)),
            None => return Ok(()),
        };
        Err(input.blame(fault))
    }
}
