//! Counting the words and titles of a host's documents.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::document::{self, Document, is_source_of};
use super::{Host, Location, analyser, tantivy_host};
use crate::error::Result;
use crate::index::Writer;
use crate::search::tantivy_0_27::Harvest;
use crate::search::vocabulary::{HarvestCounts, is_word};
use crate::term::key;

impl Host {
    /// Gives the documents' vocabulary to a writer, for its next commit, in place of what an earlier
    /// harvest gave. The call reads every document, and returns the number of terms.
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
        let id = self.passages.then(|| self.id_field()).transpose()?;
        let fields: Vec<&str> = self.field_names().collect();
        match &self.location {
            Location::JsonLines(input) => self.harvest_json(&fields, id, writer, |named, visit| {
                document::read_file(input, named, visit)
            }),
            Location::OpenSearch(client) => {
                let titles = self.titles.iter().map(String::as_str);
                let mapped =
                    client.text_fields(&Vec::from_iter(self.field_names().chain(titles)))?;
                let mapped = mapped.iter().map(String::as_str).collect();
                let fields = if fields.is_empty() { mapped } else { fields };
                self.harvest_json(&fields, id, writer, |named, visit| client.scroll(named, visit))
            }
            Location::Tantivy(index) => {
                let (searcher, fields) = self.analysed_fields(index)?;
                let field = |name: &str| tantivy_host::field(searcher.schema(), name);
                let mut harvest = Harvest::new(&self.lang, fields)
                    .titles(self.titles.iter().map(|name| field(name)).collect::<Result<_>>()?)
                    .collection(&self.collection)
                    .min_documents(self.min_documents)
                    .max_terms(self.max_terms);
                if let Some(id) = id {
                    harvest = harvest.passages(field(id)?);
                }
                harvest.run(&searcher, writer)
            }
        }
    }

    /// Harvests the documents that `read` visits, given the names of the fields that are needed.
    /// Passages are stored too if `id` names the field of the ids.
    fn harvest_json(
        &self,
        fields: &[&str],
        id: Option<&str>,
        writer: &mut Writer,
        read: impl FnOnce(&[&str], &mut dyn FnMut(&Document<'_>) -> Result<()>) -> Result<()>,
    ) -> Result<usize> {
        let mut counts = HarvestCounts::new(&self.collection, &self.lang, self.max_terms);
        if id.is_some() {
            counts.passages = Some(writer.start_passages(&self.collection, self.lang.clone())?);
        }
        let titles: Vec<&str> = self.titles.iter().map(String::as_str).collect();
        let named: Vec<&str> = fields.iter().chain(&titles).copied().chain(id).collect();
        let place =
            |fields: &[&str], name: &str| fields.iter().position(|field| is_source_of(name, field));
        let is_id = |name: &str| ["id", "_id"].contains(&name) || self.id.as_deref() == Some(name);
        let mut documents = 0;
        read(&named, &mut |document| {
            let (mut words, mut body) = (BTreeSet::new(), Vec::new());
            for (name, value) in &document.0 {
                let at = place(fields, name);
                if let Some(text) = value.as_str()
                    && (at.is_some() || fields.is_empty() && !is_id(name))
                {
                    words.extend(analyser::words(text).into_iter().map(|word| &text[word]));
                    if place(&titles, name).is_none() {
                        body.push((at, text));
                    }
                }
            }
            documents += 1;
            words.retain(|word| is_word(word) && !key::is_camel_case(word));
            words.iter().for_each(|word| counts.spellings.add(word, 1));
            let title: Vec<&str> = titles.iter().flat_map(|field| document.texts(field)).collect();
            title.iter().for_each(|title| counts.titles.add_title(title));
            if let Some((passages, id)) = counts.passages.as_mut().zip(id) {
                body.sort_by_key(|&(at, _)| at);
                let body: Vec<&str> = body.into_iter().map(|(_, text)| text).collect();
                passages.add(&document.id(id)?, &title.join(" "), &body.join(" "));
            }
            Ok(())
        })?;

        // A word is kept in its commonest letter case, with the documents of all its spellings.
        let mut cased = FxHashMap::<String, (String, u64)>::default();
        for (spelling, count) in counts.spellings.finish() {
            cased.entry(key::folded(&spelling, &self.lang)).or_insert((spelling, 0)).1 += count;
        }
        let common = cased.into_values().filter(|&(_, count)| count >= self.min_documents.into());
        counts.store(common, documents, writer)
    }
}
