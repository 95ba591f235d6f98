//! Counting the words and titles of a host's documents.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::document::is_source_of;
use super::documents::Documents;
use super::{Host, Location, analyser, tantivy_host};
use crate::error::Result;
use crate::index::Writer;
use crate::search::tantivy_0_27::Harvest;
use crate::search::vocabulary::{Commonest, is_word};
use crate::term::key;

/// How many documents have each spelling and each title.
struct DocumentCounts<'a> {
    host: &'a Host,
    documents: u64,
    /// The words of the current document.
    current: BTreeSet<String>,
    spellings: Commonest,
    titles: Commonest,
}

impl DocumentCounts<'_> {
    fn new(host: &Host) -> DocumentCounts<'_> {
        let spellings = Commonest::for_spellings(host.max_terms);
        let titles = Commonest::new(host.max_terms);
        DocumentCounts { host, documents: 0, current: BTreeSet::new(), spellings, titles }
    }

    fn add_text(&mut self, text: &str) {
        for word in analyser::words(text).into_iter().map(|word| &text[word]) {
            if is_word(word) && !key::is_camel_case(word) && !self.current.contains(word) {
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
            let folded = key::folded(&spelling, &self.host.lang);
            cased.entry(folded).or_insert((spelling, 0)).1 += count;
        }
        let mut words = Commonest::new(self.host.max_terms);
        let common = cased.values().filter(|&&(_, count)| count >= self.host.min_documents.into());
        common.for_each(|(word, count)| words.add(word, *count));
        let share = |(term, count)| (term, (count as f32 / self.documents as f32).min(1.0));
        self.titles.finish().into_iter().chain(words.finish()).map(share).collect()
    }
}

impl Documents<'_> {
    /// Stores passages too if `id` names the field of the ids.
    pub fn harvest(self, host: &Host, id: Option<&str>, writer: &mut Writer) -> Result<usize> {
        let titles: Vec<&str> = host.titles.iter().map(String::as_str).collect();
        let mut fields: Vec<&str> = host.field_names().collect();
        let mapped;
        if let Documents::OpenSearch(client) = self {
            mapped = client.text_fields(&[&fields[..], &titles].concat())?;
            if fields.is_empty() {
                fields.extend(mapped.iter().map(String::as_str));
            }
        }
        let passages = id.map(|_| writer.start_passages(&host.collection, host.lang.clone()));
        let (mut passages, mut counts) = (passages.transpose()?, DocumentCounts::new(host));
        let named: Vec<&str> = fields.iter().chain(&titles).copied().chain(id).collect();
        let place =
            |fields: &[&str], name: &str| fields.iter().position(|field| is_source_of(name, field));
        let is_id = |name: &str| ["id", "_id"].contains(&name) || host.id.as_deref() == Some(name);
        self.read(&named, |document| {
            let mut body = Vec::new();
            for (name, value) in &document.0 {
                let at = place(&fields, name);
                if let Some(text) = value.as_str()
                    && (at.is_some() || fields.is_empty() && !is_id(name))
                {
                    counts.add_text(text);
                    if place(&titles, name).is_none() {
                        body.push((at, text));
                    }
                }
            }
            let title: Vec<&str> = titles.iter().flat_map(|field| document.texts(field)).collect();
            counts.end_document(&title);
            if let Some((passages, id)) = passages.as_mut().zip(id) {
                body.sort_by_key(|&(at, _)| at);
                let body: Vec<&str> = body.into_iter().map(|(_, text)| text).collect();
                passages.add(&document.id(id)?, &title.join(" "), &body.join(" "));
            }
            Ok(())
        })?;
        let terms = counts.finish();
        let shares = terms.iter().map(|(term, &share)| (term, share));
        writer.set_vocabulary(&host.collection, &host.lang, shares)?;
        if let Some(passages) = passages {
            writer.finish_passages(passages);
        }
        Ok(terms.len())
    }
}

impl Host {
    /// Gives the documents' vocabulary to a writer, for its next commit, in place of what an earlier
    /// harvest gave. The call reads every document, and returns the number of terms.
    pub fn harvest(&self, writer: &mut Writer) -> Result<usize> {
        let id = self.passages.then(|| self.id_field()).transpose()?;
        let index = match &self.location {
            Location::JsonLines(input) => return Documents::File(input).harvest(self, id, writer),
            Location::OpenSearch(client) => {
                return Documents::OpenSearch(client).harvest(self, id, writer);
            }
            Location::Tantivy(index) => index,
        };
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
