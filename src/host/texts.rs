//! What an expansion can do with the texts that any engine has found.

use std::ops::Range;

use tantivy::tokenizer::TextAnalyzer;

use super::analyser;
use crate::error::Result;
use crate::search::tantivy_0_27::texts::{highlight, scores};
use crate::search::{Expansion, Reranked};

impl Expansion {
    /// Orders the documents that an engine has fetched, best first, with the scoring of
    /// `termbridge search`. A document that the query does not match scores 0.
    ///
    /// Give each document as one text, with any title as its first line, which counts twice. The
    /// words are lower-cased and stemmed, and the harvest says how rare each is. No model runs.
    ///
    /// ```
    /// # use termbridge::{Expander, Index, Model, Term, Writer};
    /// # let folder = tempfile::tempdir()?;
    /// # let mut writer = Writer::create(folder.path(), Model::none())?;
    /// # writer.accept(Term::new("en", "hub")?, Term::new("fr", "moyeu")?)?;
    /// # writer.commit()?;
    /// let en_fr = Index::open(folder.path())?.snapshot().pair("en", "fr")?;
    /// let expansion = Expander::new(en_fr).expand("hub")?;
    /// let fetched = ["Pales\nElles tiennent au moyeu.", "Moyeu\nIl est en fonte."];
    /// assert_eq!(expansion.rerank(&fetched)?[0].index, 1);
    /// assert_eq!(expansion.highlight(fetched[1])?, [0..5]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn rerank<T: AsRef<str>>(&self, texts: &[T]) -> Result<Vec<Reranked>> {
        let texts = Vec::from_iter(texts.iter().map(T::as_ref));
        scores::scores(self, self.analyser()?, &texts).map(Reranked::best_first)
    }

    /// The bytes to mark in a document's text. The ranges are in order, and leave out the words that
    /// add next to nothing to the match. [`rerank`](Self::rerank) has an example.
    pub fn highlight(&self, text: &str) -> Result<Vec<Range<usize>>> {
        Ok(highlight::in_text(self, self.analyser()?, text))
    }

    /// The analyser that a file in the documents' language is searched with.
    pub(crate) fn analyser(&self) -> Result<TextAnalyzer> {
        match self.target() {
            Some(lang) => analyser::from_steps(analyser::default_steps(lang), lang),
            None => Ok(TextAnalyzer::default()),
        }
    }
}
