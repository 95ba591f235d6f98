//! Harvesting all of a host's documents.

use tantivy::Index;

use super::{Host, Location, tantivy_host};
use crate::error::Result;
use crate::index::{Census, Writer};
use crate::search::tantivy_0_27::Harvest;
use crate::search::vocabulary::{HarvestCounts, HarvestSettings};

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
        let Host { min_documents, max_terms, passages, replace, .. } = *self;
        let (collection, has_ids) = (self.named_collection(), self.id.is_some());
        let settings =
            HarvestSettings { collection, min_documents, max_terms, has_ids, passages, replace };
        let mut counts = HarvestCounts::new(settings, writer)?;
        let watch = self.read(|document| {
            document.words().iter().for_each(|word| counts.spellings.add(word, 1));
            document.titles().for_each(|title| counts.titles.add(&title, 1));
            document.add_to(&mut counts.passages);
            if let Some(id) = &document.id {
                counts.add_id(id);
            }
            Ok(())
        })?;
        watch.finish().map_err(|error| self.blame(error))?;

        let mut cased = self.in_commonest_case(counts.spellings.finish());
        cased.retain(|(_, count)| *count >= min_documents.into());
        if cased.is_empty() {
            return Err(self.blame(Census::no_words()));
        }
        counts.store(cased, watch.documents, writer)
    }

    fn harvest_tantivy(&self, index: &Index, writer: &mut Writer) -> Result<usize> {
        let (searcher, fields) = self.analysed_fields(index)?;
        if searcher.num_docs() == 0 || fields.is_empty() {
            return Err(Census::no_words());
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
}
