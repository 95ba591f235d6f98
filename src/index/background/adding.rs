//! Adds a file as background.

use super::counting::PairCounter;
use crate::error::{Error, Result};
use crate::format::{self, Input};
use crate::index::Writer;
use crate::remedy::Remedy;

impl Writer {
    /// Reads a dictionary or a translation memory as evidence for search, and returns the number of
    /// pairs of words that it taught. No pair is ever offered by a lookup, listed or exported.
    ///
    /// The file may be any termbase or memory that [`import`](Self::import) reads, or a dictionary
    /// of FreeDict or Ding. The next commit stores it under the file's name, or the input's
    /// [source](Input::source), in place of earlier background of that name.
    ///
    /// ```
    /// use termbridge::{Input, Model, Writer};
    /// # let folder = tempfile::tempdir()?;
    ///
    /// let mut writer = Writer::create(folder.path(), Model::none())?;
    /// writer.add_background(Input::from_reader("de-en", "Stiefel {m} :: boot".as_bytes())?)?;
    /// writer.commit()?;
    /// assert_eq!(writer.snapshot().background_names().collect::<Vec<_>>(), ["de-en"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn add_background(&mut self, input: impl Into<Input>) -> Result<usize> {
        let (input, mut counter) = (input.into(), PairCounter::default());
        format::read_translations(&input, &mut |languages, texts| counter.add(languages, texts))?;
        let rows = counter.finish();
        let pairs = rows.senses.values().map(Vec::len).sum::<usize>() / 2;
        if pairs == 0 {
            let message = "it has no word with its translation; check the file and its languages";
            return Err(input.blame(Error::invalid(message).with_remedy(Remedy::Languages)));
        }
        self.side.background.insert(input.source_name(), Some(rows));
        Ok(pairs)
    }
}
