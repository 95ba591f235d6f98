//! The words that let an index answer queries with no model.
//!
//! What is stored is each word's vector, and not its translations. So the words serve whatever a
//! later harvest adds, and the rest of the query can still choose among their meanings.

use std::sync::Arc;

use crate::error::{Error, Result};
use crate::index::read::snapshot::Snapshot;
use crate::index::write::writer::Writer;
use crate::math::VectorRef;
use crate::store::PreparedTable;
use crate::term::Lang;
use crate::term::key::common_prefix;

/// Words that share a shorter start are seldom related.
const SHORTEST_STEM: usize = 4;

impl Writer {
    /// Has the next commit store the vectors of a language's common words, so that queries in that
    /// language are expanded well where there is no model.
    ///
    /// The words are those of the model's own vocabulary. They are encoded once, and again if the
    /// model changes. They are never offered by a lookup, listed or exported. This call fails for
    /// an encoder that has no vocabulary, such as [the host's own](crate::Model::custom).
    ///
    /// ```no_run
    /// let mut writer = termbridge::Writer::open("shop.tb")?;
    /// writer.prepare_queries("en")?;
    /// writer.commit()?;
    /// # Ok::<(), termbridge::Error>(())
    /// ```
    pub fn prepare_queries(&mut self, lang: impl AsRef<str>) -> Result<()> {
        let lang = lang.as_ref().parse::<Lang>()?.base();
        let is_stored = self.commit.side.prepared.iter().any(|table| table.lang == lang);
        if !self.model.encodes() || is_stored {
            return Ok(());
        }
        let model = self.model.get()?;
        let words = self.options.threads.run(|| model.common_words(&lang))?;
        if words.is_empty() {
            return Err(Error::invalid(format!(
                "the model has no list of words in {lang}; check the tag, or add the queries' common words as unpaired terms"
            )));
        }
        self.side.prepared.insert(lang, words);
        self.serves_search = true;
        Ok(())
    }
}

impl Snapshot {
    /// The languages whose queries were [prepared for](Writer::prepare_queries).
    pub fn prepared_languages(&self) -> impl Iterator<Item = &Lang> {
        self.commit.side.prepared.iter().map(|table| &table.lang)
    }

    pub(crate) fn prepared_words(&self, lang: &Lang) -> PreparedWords {
        let mut tables = self.commit.side.prepared.iter();
        PreparedWords(tables.find(|table| table.lang.as_str() == lang.language()).cloned())
    }
}

/// An index's prepared words in one language, of which it may have none. Words must be folded.
#[derive(Clone, Debug)]
pub(crate) struct PreparedWords(Option<Arc<PreparedTable>>);

impl PreparedWords {
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// The vector of this very word.
    pub fn vector(&self, word: &str) -> Result<Option<VectorRef<'_>>> {
        let Some(table) = &self.0 else { return Ok(None) };
        match table.starting_with(word)?.next().transpose()? {
            Some((row, found)) if found == word => table.vector(row),
            _ => Ok(None),
        }
    }

    /// The word that starts most like this one, as another form of it would. Also gives the share of
    /// their letters that are in that common start.
    pub fn nearest_form(&self, word: &str) -> Result<Option<(VectorRef<'_>, f32)>> {
        let Some(table) = &self.0 else { return Ok(None) };
        let stem: String = word.chars().take(SHORTEST_STEM).collect();
        let likeness = |form: &str| {
            2.0 * common_prefix(form, word) as f32
                / (form.chars().count() + word.chars().count()) as f32
        };
        let forms =
            table.starting_with(&stem)?.map(|form| form.map(|(row, form)| (row, likeness(form))));
        let forms = forms.collect::<Result<Vec<_>>>()?;
        let Some((row, likeness)) = forms.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)) else {
            return Ok(None);
        };
        Ok(table.vector(row)?.map(|vector| (vector, likeness)))
    }
}
