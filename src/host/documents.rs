//! Documents that come as JSON objects, from a file or from a server.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use serde_json::{Map, Value};

use super::opensearch::Client;
use super::{Host, analyser, no_such_field};
use crate::error::{Error, Result};
use crate::format::{Input, not_json};
use crate::index::Writer;
use crate::search::vocabulary::{Commonest, MOST_TERMS, is_identifier, is_word};
use crate::term::key;

/// Enough of the fields' names to show a user what was meant.
const MOST_NAMES: usize = 1000;

#[derive(Clone, Copy)]
pub(super) enum Documents<'a> {
    File(&'a Input),
    Server(&'a Client),
}

/// A document's values, under names that have a dot for each level of objects.
pub(super) struct Document<'a>(Vec<(String, &'a Value)>);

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

/// OpenSearch indexes `title` again as `title.stemmed`.
fn is_source_of(name: &str, field: &str) -> bool {
    field.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

impl Documents<'_> {
    /// Visits every document, and then fails if none had one of the fields. An empty file fails
    /// too: it is mostly an export that broke off, and its harvest would drop every word.
    pub fn read(
        self,
        fields: &[&str],
        mut visit: impl FnMut(&Document<'_>) -> Result<()>,
    ) -> Result<()> {
        let (mut seen, mut missing, mut is_empty) = (BTreeSet::new(), fields.to_vec(), true);
        let mut read = |object: Map<String, Value>| {
            let document = Document::new(&object);
            is_empty &= document.0.is_empty();
            for (name, _) in document.0.iter().take(if missing.is_empty() { 0 } else { usize::MAX })
            {
                missing.retain(|field| !is_source_of(name, field));
                seen.extend((seen.len() < MOST_NAMES).then(|| name.clone()));
            }
            visit(&document)
        };
        match self {
            Documents::Server(client) => client.scroll(fields, read)?,
            Documents::File(input) => input.for_each_line(|_, line| match key::is_blank(line) {
                true => Ok(()),
                false => read(serde_json::from_str(line).map_err(not_json)?),
            })?,
        }
        match (self, missing.first()) {
            (Documents::File(input), _) if is_empty => {
                Err(input
                    .blame(Error::invalid("it has no documents; give a JSON object on each line")))
            }
            (Documents::File(input), Some(field)) => {
                Err(input.blame(no_such_field(field, seen.iter().map(String::as_str))))
            }
            _ => Ok(()),
        }
    }

    /// Stores passages too if `id` names the field of the ids.
    pub fn harvest(self, host: &Host, id: Option<&str>, writer: &mut Writer) -> Result<usize> {
        let titles: Vec<&str> = host.titles.iter().map(String::as_str).collect();
        let mut fields: Vec<&str> = host.field_names().collect();
        let mapped = match self {
            Documents::Server(client) => client.text_fields(&[&fields[..], &titles].concat())?,
            Documents::File(_) => Vec::new(),
        };
        if fields.is_empty() {
            fields.extend(mapped.iter().map(String::as_str));
        }
        let passages = id.map(|_| writer.start_passages(&host.collection, host.lang.clone()));
        let (mut passages, mut counts) = (passages.transpose()?, Counts::new(host));
        let named: Vec<&str> = fields.iter().chain(&titles).copied().chain(id).collect();
        self.read(&named, |document| {
            let is_any =
                |fields: &[&str], name: &str| fields.iter().any(|field| is_source_of(name, field));
            let is_id =
                |name: &str| ["id", "_id"].contains(&name) || host.id.as_deref() == Some(name);
            let mut body = Vec::new();
            for (name, text) in
                document.0.iter().filter_map(|(name, value)| Some((name, value.as_str()?)))
            {
                if if fields.is_empty() { !is_id(name) } else { is_any(&fields, name) } {
                    counts.add_text(text);
                    body.extend((!is_any(&titles, name)).then_some((name, text)));
                }
            }
            let title: Vec<&str> = titles.iter().flat_map(|field| document.texts(field)).collect();
            counts.end_document(&title);
            if let Some((passages, id)) = passages.as_mut().zip(id) {
                body.sort_by_key(|(name, _)| {
                    fields.iter().position(|field| is_source_of(name, field))
                });
                let body: Vec<&str> = body.into_iter().map(|(_, text)| text).collect();
                passages.add(&document.id(id)?, &title.join(" "), &body.join(" "));
            }
            Ok(())
        })?;
        let terms = counts.finish();
        writer.set_vocabulary(
            &host.collection,
            &host.lang,
            terms.iter().map(|(term, &share)| (term, share)),
        )?;
        passages.into_iter().for_each(|passages| writer.finish_passages(passages));
        Ok(terms.len())
    }
}

/// How many documents have each spelling and each title.
struct Counts<'a> {
    host: &'a Host,
    documents: u64,
    /// Those of the current document.
    current: BTreeSet<String>,
    spellings: Commonest,
    titles: Commonest,
}

impl Counts<'_> {
    fn new(host: &Host) -> Counts<'_> {
        let (spellings, titles) = (
            Commonest::new(host.max_terms.max(MOST_TERMS).saturating_mul(2)),
            Commonest::new(host.max_terms),
        );
        Counts { host, documents: 0, current: BTreeSet::new(), spellings, titles }
    }

    fn add_text(&mut self, text: &str) {
        for word in analyser::words(text).into_iter().map(|word| &text[word]) {
            if is_word(word) && !is_identifier(word) && !self.current.contains(word) {
                self.current.insert(word.to_owned());
            }
        }
    }

    fn end_document(&mut self, titles: &[&str]) {
        self.documents += 1;
        std::mem::take(&mut self.current).iter().for_each(|word| self.spellings.add(word, 1));
        titles.iter().for_each(|title| self.titles.add_title(title));
    }

    /// Each title, and each word in its commonest letter case, with its share of the documents.
    fn finish(self) -> BTreeMap<String, f32> {
        let mut cased = FxHashMap::<String, (String, u64)>::default();
        for (spelling, count) in self.spellings.finish() {
            cased.entry(key::folded(&spelling, &self.host.lang)).or_insert((spelling, 0)).1 +=
                count;
        }
        let mut words = Commonest::new(self.host.max_terms);
        let common = cased.values().filter(|&&(_, count)| count >= self.host.min_documents.into());
        common.for_each(|(word, count)| words.add(word, *count));
        let share = |(term, count)| (term, (count as f32 / self.documents as f32).min(1.0));
        self.titles.finish().into_iter().chain(words.finish()).map(share).collect()
    }
}
