//! What the background says that a word means.

use std::sync::Arc;

use crate::error::{Error, Result};
use crate::index::{Snapshot, Writer};
use crate::store::{SenseTable, key_hash};
use crate::term::Lang;
use crate::term::key::Keys;

/// An index's background, from one language to another.
#[derive(Clone, Debug, Default)]
pub(crate) struct Background(Vec<Arc<SenseTable>>);

/// One translation that the background has.
pub(crate) struct Sense<'a> {
    pub text: &'a str,
    /// The translation's share of all that translates the word's stem.
    pub share: f32,
    /// The stem's share of all that the translation means.
    pub share_back: f32,
    /// Whether the pair is for the word as it stands, and not only for its stem.
    pub is_same_form: bool,
}

impl Background {
    #[cfg(feature = "fit")]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn knows(&self, text: &str) -> Result<bool> {
        let Some(first) = self.0.first() else { return Ok(false) };
        Ok(!self.senses(&Keys::new(text, &first.direction[0]))?.is_empty())
    }

    /// The translations of a word or a short phrase: those of its own form first, commonest first.
    pub fn senses(&self, keys: &Keys) -> Result<Vec<Sense<'_>>> {
        let mut senses = Vec::new();
        for table in &self.0 {
            let [stem, form] =
                [&keys.stemmed, &keys.folded].map(|key| key_hash(&table.direction[0], key));
            for row in table.rows(stem)? {
                let [share, share_back] = row.shares;
                senses.push(Sense {
                    text: table.text(row)?,
                    share,
                    share_back,
                    is_same_form: row.form == form[0],
                });
            }
        }
        senses
            .sort_by(|a, b| b.is_same_form.cmp(&a.is_same_form).then(b.share.total_cmp(&a.share)));
        Ok(senses)
    }
}

impl Snapshot {
    /// The names of the files that were [added as background](Writer::add_background).
    pub fn background_names(&self) -> impl Iterator<Item = &str> {
        self.commit.manifest.side_files.background.iter().map(|entry| &*entry.name)
    }

    pub(crate) fn background_languages(&self) -> impl Iterator<Item = &Lang> {
        self.commit.side.background.iter().map(|table| &table.direction[0])
    }

    pub(crate) fn background(&self, from: &Lang, to: &Lang) -> Background {
        let serves = |table: &&Arc<SenseTable>| {
            from.accepts(&table.direction[0]) && to.accepts(&table.direction[1])
        };
        Background(self.commit.side.background.iter().filter(serves).cloned().collect())
    }
}

impl Writer {
    /// Drops the background of this name at the next commit. This fails if there is none.
    pub fn remove_background(&mut self, name: &str) -> Result<()> {
        let snapshot = self.snapshot();
        let pending = self.side.background.keys().map(String::as_str);
        let names: Vec<&str> = snapshot.background_names().chain(pending).collect();
        if !names.contains(&name) {
            let held = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
            return Err(Error::invalid(format!(
                "the index has no background named {name}; it has {held}"
            )));
        }
        self.side.background.insert(name.to_owned(), None);
        Ok(())
    }
}
