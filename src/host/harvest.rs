//! Counting the words and titles of a host's documents: of all of them, or of some.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use tantivy::Index;

use super::document::{self, Document, FieldWatch, is_source_of};
use super::{Host, Location, analyser, tantivy_host};
use crate::error::{Error, Result};
use crate::index::{VocabularyUpdate, Writer};
use crate::search::tantivy_0_27::Harvest;
use crate::search::vocabulary::{HarvestCounts, is_word};
use crate::store::Collection;
use crate::term::key;

/// The values of a document that a harvest reads.
struct Selection {
    /// With none, every text but the id is read.
    fields: Vec<String>,
    titles: Vec<String>,
    /// The fields that some document must have, each as the names that may hold its text.
    expected: Vec<Vec<String>>,
}

impl Host {
    /// Gives the documents' vocabulary to a writer, for its next commit, in place of what an earlier
    /// harvest gave. The call reads every document, and returns the number of terms.
    ///
    /// It fails, and changes nothing, if it finds no word. Unless the host is to
    /// [`replace`](Self::replace) the collection, it also fails if over half of the words would go.
    ///
    /// ```
    /// use termbridge::{Host, Input, Model, Writer};
    /// # let folder = tempfile::tempdir()?;
    ///
    /// let products = Input::from_reader("shop.jsonl", r#"{"name": "pale moyeu"}"#.as_bytes())?;
    /// let mut writer = Writer::create(folder.path(), Model::none())?;
    /// assert_eq!(Host::open(products, "fr")?.harvest(&mut writer)?, 2);
    /// writer.commit()?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn harvest(&self, writer: &mut Writer) -> Result<usize> {
        if self.passages {
            self.id_field()?;
        }
        if let Location::Tantivy(index) = &self.location {
            return self.harvest_tantivy(index, writer);
        }
        let mut counts = HarvestCounts::new(self.named_collection(), self.max_terms);
        if self.id.is_some() {
            counts.start_passages(writer, self.passages, true)?;
        }
        let watch = self.count(&mut counts, None)?;
        watch.finish().map_err(|error| self.blame(error))?;
        let mut words = self.in_commonest_case(&mut counts);
        words.retain(|&(_, documents)| documents >= self.min_documents.into());
        if words.is_empty() {
            return Err(self.blame(no_words()));
        }
        counts.store(words, watch.documents, self.replace, writer)
    }

    /// Gives a writer these documents' words, for its next commit, and leaves the collection's other
    /// documents alone. The call costs in step with these documents, and returns their number.
    ///
    /// The [ids](Self::id) must be named. A known id has its passages replaced, and one of `deleted`
    /// loses them. A word that no document has any more stays until the next whole harvest.
    ///
    /// ```
    /// use serde_json::json;
    /// use termbridge::{Host, Model, Writer};
    /// # let folder = tempfile::tempdir()?;
    ///
    /// let changed = [json!({"sku": 7, "name": "moyeu en fonte"})];
    /// let mut writer = Writer::create(folder.path(), Model::none())?;
    /// Host::of_documents(changed, "fr")?.id("sku").update(&mut writer, &["12"])?;
    /// writer.commit()?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn update(&self, writer: &mut Writer, deleted: &[&str]) -> Result<usize> {
        self.id_field()?;
        let mut update = writer.start_update(&self.named_collection())?;
        let mut counts = HarvestCounts::new(self.named_collection(), self.max_terms);
        counts.start_passages(writer, self.passages, false)?;
        let watch = self.count(&mut counts, Some(&mut update))?;
        let (mut words, titles) = (self.in_commonest_case(&mut counts), counts.titles.finish());
        // A few documents may well lack some field. If they lack them all, a name is wrong.
        if watch.documents > 0 && words.is_empty() && titles.is_empty() {
            watch.finish().map_err(|error| self.blame(error))?;
        }
        words.truncate(self.max_terms);
        writer.put_update(update, [words, titles], self.min_documents)?;
        if let Some(mut passages) = counts.passages {
            deleted.iter().for_each(|id| passages.delete(id));
            writer.side.put_passages(passages);
        }
        Ok(watch.documents as usize)
    }

    fn harvest_tantivy(&self, index: &Index, writer: &mut Writer) -> Result<usize> {
        let (searcher, fields) = self.analysed_fields(index)?;
        if searcher.num_docs() == 0 || fields.is_empty() {
            return Err(self.blame(no_words()));
        }
        let field = |name: &str| tantivy_host::field(searcher.schema(), name);
        let mut harvest = Harvest::new(&self.lang, fields)
            .titles(self.titles.iter().map(|name| field(name)).collect::<Result<_>>()?)
            .collection(&self.collection)
            .min_documents(self.min_documents)
            .max_terms(self.max_terms)
            .replace(self.replace);
        if let Some(id) = self.id.as_deref().map(field).transpose()? {
            harvest = if self.passages { harvest.passages(id) } else { harvest.id(id) };
        }
        harvest.run(&searcher, writer)
    }

    /// Reads every document into `counts`. The terms of those that an `update` knows are noted, with
    /// a count of zero.
    fn count(
        &self,
        counts: &mut HarvestCounts,
        mut update: Option<&mut VocabularyUpdate>,
    ) -> Result<FieldWatch> {
        let selection = self.selection()?;
        let mut watch = FieldWatch::new(selection.expected.clone());
        self.read(&selection, |document| {
            watch.note(document);
            let id = self.id.as_deref().map(|field| document.id(field)).transpose()?;
            let mut is_new = true;
            match (&id, &mut update) {
                (Some(id), Some(update)) => is_new = update.admit(id)?,
                (Some(id), None) => counts.add_id(id),
                (None, _) => {}
            }
            let texts = self.texts(document, &selection.fields);
            let words = texts
                .iter()
                .flat_map(|(_, text)| analyser::words(text).into_iter().map(|word| &text[word]));
            for word in BTreeSet::from_iter(words) {
                if is_word(word) && !key::is_camel_case(word) {
                    counts.spellings.add(word, is_new.into());
                }
            }
            let title =
                Vec::from_iter(selection.titles.iter().flat_map(|field| document.texts(field)));
            title.iter().for_each(|title| counts.titles.add_title(title, is_new.into()));
            if let Some((passages, id)) = counts.passages.as_mut().zip(id) {
                let is_title =
                    |name: &str| selection.titles.iter().any(|field| is_source_of(name, field));
                let body = texts.iter().filter(|(name, _)| !is_title(name)).map(|&(_, text)| text);
                passages.add(&id, &title.join(" "), &Vec::from_iter(body).join(" "));
            }
            Ok(())
        })?;
        Ok(watch)
    }

    /// A document's texts in these fields, in the fields' order, each with its name.
    fn texts<'a>(&self, document: &'a Document<'_>, fields: &[String]) -> Vec<(&'a str, &'a str)> {
        let place = |name: &str| fields.iter().position(|field| is_source_of(name, field));
        let is_id = |name: &str| ["id", "_id"].contains(&name) || self.id.as_deref() == Some(name);
        let texts =
            document.0.iter().filter_map(|(name, value)| Some((name.as_str(), value.as_str()?)));
        let mut texts = Vec::from_iter(texts);
        texts.retain(
            |(name, _)| if fields.is_empty() { !is_id(name) } else { place(name).is_some() },
        );
        texts.sort_by_key(|(name, _)| place(name));
        texts
    }

    fn selection(&self) -> Result<Selection> {
        let mut fields = Vec::from_iter(self.field_names().map(str::to_owned));
        let (mut mappings, mut is_expected) = (None, true);
        match &self.location {
            Location::OpenSearch(client) => mappings = client.mappings()?,
            Location::Tantivy(index) if fields.is_empty() => {
                fields = tantivy_host::text_fields(&index.schema())
                    .map(|(_, name)| name.to_owned())
                    .collect();
            }
            Location::Tantivy(_) | Location::JsonLines(_) => {}
        }
        if let Some(mappings) = mappings.as_ref().filter(|_| fields.is_empty()) {
            // A field that nobody named may be unused, unless `_source` may be what lacks it.
            (fields, is_expected) = (mappings.text_fields(), mappings.filters_source);
            if fields.is_empty() {
                return Err(self.blame(no_words()));
            }
        }
        let sources = |names: &[String]| {
            let of = |name: &String| {
                mappings.as_ref().map_or(Ok(vec![name.clone()]), |own| own.sources(name))
            };
            names.iter().map(of).collect::<Result<Vec<_>>>()
        };
        let (fields, titles) = (sources(&fields)?, sources(&self.titles)?);
        let expected = fields.iter().filter(|_| is_expected).chain(&titles).cloned().collect();
        Ok(Selection { fields: fields.concat(), titles: titles.concat(), expected })
    }

    fn read(
        &self,
        selection: &Selection,
        visit: impl FnMut(&Document<'_>) -> Result<()>,
    ) -> Result<()> {
        match &self.location {
            Location::JsonLines(input) => document::read_file(input, visit),
            Location::Tantivy(index) => tantivy_host::read_stored(index, visit),
            Location::OpenSearch(client) if selection.fields.is_empty() => {
                client.scroll(&[], visit)
            }
            Location::OpenSearch(client) => {
                let names = selection.fields.iter().chain(&selection.titles).chain(&self.id);
                client.scroll(&Vec::from_iter(names.map(String::as_str)), visit)
            }
        }
    }

    /// Each word in its commonest letter case, with the documents of all its spellings, commonest first.
    fn in_commonest_case(&self, counts: &mut HarvestCounts) -> Vec<(String, u64)> {
        let (mut words, mut places) = (Vec::<(String, u64)>::new(), FxHashMap::default());
        for (spelling, count) in counts.spellings.finish() {
            let at = *places.entry(key::folded(&spelling, &self.lang)).or_insert(words.len());
            match words.get_mut(at) {
                Some((_, documents)) => *documents += count,
                None => words.push((spelling, count)),
            }
        }
        words
    }

    fn named_collection(&self) -> Collection {
        Collection { name: self.collection.clone(), lang: self.lang.clone() }
    }

    fn blame(&self, error: Error) -> Error {
        match &self.location {
            Location::JsonLines(input) => input.blame(error),
            Location::OpenSearch(client) => error.within(format_args!("{client:?}")),
            Location::Tantivy(_) => error.within("the tantivy index"),
        }
    }
}

fn no_words() -> Error {
    Error::invalid(
        "it has no words to harvest; check that it has documents, and name their fields of text",
    )
}
