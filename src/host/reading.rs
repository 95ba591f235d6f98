//! Reads a host's documents for a harvest: which fields, and what is taken of each.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::AddAssign;

use super::document::{self, Document, FieldWatch, is_source_of};
use super::opensearch::unmarked;
use super::{Host, Location, analyser, tantivy_host};
use crate::error::{Error, Result};
use crate::index::{Census, PassageSet};
use crate::search::tantivy_0_27::require_stored;
use crate::search::vocabulary::{as_title, is_word};
use crate::term::key;

/// What a harvest takes of one document.
pub(super) struct Extract<'a> {
    /// `None` if the host names no field of ids.
    pub id: Option<String>,
    titles: Vec<&'a str>,
    /// The texts whose words are taken, in the order of their fields, and whether each is a title too.
    texts: Vec<(&'a str, bool)>,
}

impl Extract<'_> {
    pub fn words(&self) -> BTreeSet<&str> {
        let mut words = BTreeSet::new();
        for (text, _) in &self.texts {
            words.extend(analyser::words(text).into_iter().map(|word| &text[word]));
        }
        words.retain(|word| is_word(word) && !key::is_camel_case(word));
        words
    }

    pub fn titles(&self) -> impl Iterator<Item = String> {
        self.titles.iter().filter_map(|title| as_title(title))
    }

    pub fn add_to(&self, passages: &mut Option<PassageSet>) {
        if let (Some(passages), Some(id)) = (passages, &self.id) {
            let body = self.texts.iter().filter(|(_, is_title)| !is_title).map(|&(text, _)| text);
            passages.add(id, &self.titles.join(" "), &Vec::from_iter(body).join(" "));
        }
    }
}

/// The names of the values that hold the text.
struct Selection {
    /// With none, every text but the id is read.
    fields: Vec<String>,
    titles: Vec<String>,
    /// The names that only the documents can show to be right.
    unchecked: Vec<String>,
}

impl Host {
    /// Visits every document. The result tells which of the named fields no document had.
    pub(super) fn read(
        &self,
        mut visit: impl FnMut(&Extract<'_>) -> Result<()>,
    ) -> Result<FieldWatch> {
        let selection = self.selection()?;
        let mut watch = FieldWatch::new(selection.unchecked.clone());
        let each = |document: &Document<'_>| {
            watch.note(document);
            visit(&self.extract(document, &selection)?)
        };
        match &self.location {
            Location::JsonLines(input) => document::read_file(input, each)?,
            Location::Tantivy(index) => tantivy_host::read_stored(index, each)?,
            Location::OpenSearch(client) if selection.fields.is_empty() => {
                client.scroll(&[], each)?
            }
            Location::OpenSearch(client) => {
                let names = selection.fields.iter().chain(&selection.titles).chain(&self.id);
                client.scroll(&Vec::from_iter(names.map(String::as_str)), each)?;
            }
        }
        Ok(watch)
    }

    fn extract<'a>(
        &self,
        document: &Document<'a>,
        Selection { fields, titles, .. }: &Selection,
    ) -> Result<Extract<'a>> {
        let place = |fields: &[String], name: &str| {
            fields.iter().position(|field| is_source_of(name, field))
        };
        let is_id = |name: &str| ["id", "_id"].contains(&name) || self.id.as_deref() == Some(name);
        let mut values = Vec::from_iter(&document.0);
        values
            .retain(|(name, _)| place(fields, name).is_some() || fields.is_empty() && !is_id(name));
        values.sort_by_key(|(name, _)| place(fields, name));
        let texts = values
            .into_iter()
            .filter_map(|(name, value)| Some((value.as_str()?, place(titles, name).is_some())));
        Ok(Extract {
            id: self.id.as_deref().map(|field| document.id(field)).transpose()?,
            titles: titles.iter().flat_map(|field| document.texts(field)).collect(),
            texts: texts.collect(),
        })
    }

    fn selection(&self) -> Result<Selection> {
        let (mut fields, titles) =
            (Vec::from_iter(self.field_names().map(str::to_owned)), self.titles.clone());
        let selection = match &self.location {
            Location::JsonLines(_) => {
                Selection { unchecked: [&fields[..], &titles].concat(), fields, titles }
            }
            Location::Tantivy(index) => {
                let schema = index.schema();
                if fields.is_empty() {
                    fields.extend(
                        tantivy_host::text_fields(&schema).map(|(_, name)| name.to_owned()),
                    );
                }
                for name in fields.iter().chain(&titles) {
                    require_stored(&schema, tantivy_host::field(&schema, name)?)?;
                }
                Selection { fields, titles, unchecked: Vec::new() }
            }
            Location::OpenSearch(client) => match client.mappings()? {
                Some(mappings) => {
                    if fields.is_empty() {
                        fields = mappings.text_fields();
                    }
                    if fields.is_empty() {
                        return Err(self.blame(Census::no_words()));
                    }
                    let sources = |names: &[String]| {
                        let all = names
                            .iter()
                            .map(|name| mappings.sources(name))
                            .collect::<Result<Vec<_>>>();
                        all.map(|all| all.concat()).map_err(|error| self.blame(error))
                    };
                    Selection {
                        fields: sources(&fields)?,
                        titles: sources(&titles)?,
                        unchecked: Vec::new(),
                    }
                }
                None => {
                    let [fields, titles] = [fields, titles]
                        .map(|names| Vec::from_iter(names.iter().map(|name| unmarked(name))));
                    Selection { unchecked: [&fields[..], &titles].concat(), fields, titles }
                }
            },
        };
        Ok(selection)
    }

    /// Each word in its commonest letter case, with the counts of all its spellings. `spellings` has
    /// the commonest first.
    pub(super) fn in_commonest_case<C: AddAssign + Default>(
        &self,
        spellings: Vec<(String, C)>,
    ) -> Vec<(String, C)> {
        let mut cased = BTreeMap::new();
        for (spelling, count) in spellings {
            let word = cased.entry(key::folded(&spelling, &self.lang));
            word.or_insert((spelling, C::default())).1 += count;
        }
        cased.into_values().collect()
    }

    /// Says which host an error is about.
    pub(super) fn blame(&self, error: Error) -> Error {
        match &self.location {
            Location::JsonLines(input) => input.blame(error),
            Location::OpenSearch(client) => error.within(format_args!("{client:?}")),
            Location::Tantivy(_) => error,
        }
    }
}
