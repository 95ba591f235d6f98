//! Gives a writer the passages of a host's documents.

use std::sync::Arc;

use crate::error::{Error, Result};
use crate::index::write::passages::PassageSet;
use crate::index::write::writer::Writer;
use crate::store::{Collection, PassageTable};

impl Writer {
    /// Makes these the documents of a host's collection, in place of what an earlier call gave, so
    /// that [`Passages`](crate::Passages) can rerank them. Each is an id, a title and a body.
    ///
    /// The next commit stores a vector for each of a body's first three passages of 60 words, with
    /// the title before it. Only passages that have changed are encoded, and no text is stored.
    pub fn set_passages<I: AsRef<str>, T: AsRef<str>>(
        &mut self,
        collection: &str,
        lang: impl AsRef<str>,
        documents: impl IntoIterator<Item = (I, T, T)>,
    ) -> Result<()> {
        let mut set = self.start_passages(&Collection::new(collection, lang)?)?;
        for (id, title, body) in documents {
            set.add(id.as_ref(), title.as_ref(), body.as_ref());
        }
        self.side.put_passages(set);
        Ok(())
    }

    /// Starts on all of a collection's documents.
    pub(crate) fn start_passages(&self, collection: &Collection) -> Result<PassageSet> {
        Ok(PassageSet::whole(collection.clone(), self.stored_passages(collection)?, &self.budget))
    }

    /// Starts on some of a collection's documents.
    #[cfg(feature = "hosts")]
    pub(crate) fn start_passage_update(&self, collection: &Collection) -> Result<PassageSet> {
        Ok(PassageSet::update(collection.clone(), self.stored_passages(collection)?, &self.budget))
    }

    /// The layers whose vectors the next commit can use.
    fn stored_passages(&self, collection: &Collection) -> Result<Vec<Arc<PassageTable>>> {
        if !self.model.encodes() {
            return Err(Error::invalid("passages need an encoder, and the index has none"));
        }
        Ok(if self.keeps_model() { self.commit.side.passages.of(collection) } else { Vec::new() })
    }

    /// Whether the next commit would have passages of this collection.
    #[cfg(feature = "tantivy-0-27")]
    pub(crate) fn has_passages(&self, collection: &Collection) -> bool {
        self.side.has_passages(collection)
            || self.model.encodes() && !self.commit.side.passages.of(collection).is_empty()
    }
}
