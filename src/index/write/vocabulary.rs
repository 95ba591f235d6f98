//! The words of a host's documents, kept in step with them.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::passages::PassageSet;
use super::pending::Replacement;
use super::writer::Writer;
use crate::error::{Error, ErrorKind, Result};
use crate::math::Vector;
use crate::store::{Centre, PassageVectors, ScratchLists};
use crate::term::{Harvested, Lang, Record, Term, words};

impl Writer {
    /// Makes these terms the vocabulary of a host's collection in one language, in place of what
    /// an earlier call gave. Only the new ones are encoded.
    ///
    /// Each term comes with the share of the documents that have it, since a common word is the
    /// likelier translation. The terms serve as candidates and are never exported. Blank and
    /// overlong terms are passed over.
    pub fn set_vocabulary<T: AsRef<str>>(
        &mut self,
        collection: &str,
        lang: impl AsRef<str>,
        terms: impl IntoIterator<Item = (T, f32)>,
    ) -> Result<()> {
        let lang: Lang = lang.as_ref().parse()?;
        let record = |(text, share): (T, f32)| {
            let term = Term::in_lang(lang.clone(), text.as_ref()).ok()?;
            let rarity = (-share.log2()).round() as u8;
            Some(Record::Harvested(Harvested { collection: collection.to_owned(), term, rarity }))
        };
        let records: Vec<Record> = terms.into_iter().filter_map(record).collect();
        let wanted: FxHashSet<_> = records.iter().map(Record::identity).collect();

        let uses = self.commit.lexicon(&lang)?.uses_since(0)?;
        let harvested = uses.iter().filter(|used| used.is_harvested());
        let stored = harvested.map(|used| self.commit.record(used.record));
        let pending = self.pending.added().map(|record| Ok(record.into_owned()));
        let mut gone = Vec::new();
        for record in stored.chain(pending) {
            let record = record?;
            if let Record::Harvested(held) = &record
                && (&*held.collection, held.term.lang()) == (collection, &lang)
                && !wanted.contains(&record.identity())
            {
                gone.push(Replacement::new(&self.commit, record)?);
            }
        }
        self.put(records.into_iter().map(Ok))?;
        gone.into_iter().for_each(|change| self.pending.remove(change));
        self.serves_search = true;
        Ok(())
    }

    /// Runs the model on a few hundred words, once for an index that is searched through.
    pub(super) fn measure_general_centre(&mut self) -> Result<()> {
        if !self.serves_search || !self.model.encodes() || self.settings.general_centre.is_some() {
            return Ok(());
        }
        let (english, general) = ("en".parse()?, Vec::from_iter(words::GENERAL.split_whitespace()));
        let encoded = match self.options.threads.run(|| self.model.encode(&english, &general)) {
            // A model of word vectors may have no English.
            Err(error) if error.kind() == ErrorKind::UnknownLanguage => Vec::new(),
            encoded => encoded?,
        };
        let known: Vec<Vector> = encoded.into_iter().flatten().collect();
        let mut mean = Vector::total(known.iter().map(Vector::view));
        mean.iter_mut().for_each(|x| *x /= known.len() as f32);
        self.settings.general_centre = Some(Centre::new(&mean));
        Ok(())
    }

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
        let mut set = self.start_passages(collection, lang.as_ref().parse()?)?;
        for (id, title, body) in documents {
            set.add(id.as_ref(), title.as_ref(), body.as_ref());
        }
        self.finish_passages(set);
        Ok(())
    }

    pub(crate) fn start_passages(&self, collection: &str, lang: Lang) -> Result<PassageSet> {
        if !self.model.encodes() {
            return Err(Error::invalid("passages need an encoder, and the index has none"));
        }
        let mut set = PassageSet {
            collection: collection.to_owned(),
            lang,
            documents: BTreeMap::new(),
            vectors: PassageVectors::default(),
            new: ScratchLists::new(&self.budget),
        };
        if self.keeps_model()
            && let Some((_, table)) = self.commit.passages().find(|(entry, _)| set.replaces(entry))
        {
            set.vectors = table.recall();
        }
        Ok(set)
    }

    pub(crate) fn finish_passages(&mut self, set: PassageSet) {
        self.passages.retain(|held| (&held.collection, &held.lang) != (&set.collection, &set.lang));
        self.passages.push(set);
    }
}
