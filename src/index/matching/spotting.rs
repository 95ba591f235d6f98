//! Stored terms in running text.

use std::ops::Range;

use serde::Serialize;

use super::stored_terms::StoredTerms;
use crate::error::Result;
use crate::index::Snapshot;
use crate::store::Probe;
use crate::term::key::{self, Keys, is_letter};
use crate::term::words::is_unspaced;
use crate::term::{Closeness, Lang, limits};

const APOSTROPHES: [char; 2] = ['\'', '’'];

/// A stored term that a text has.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Spot {
    /// Where it is in the text, in bytes.
    pub range: Range<usize>,
    /// The term, spelt as it was stored.
    pub term: String,
    /// How the text differs from it.
    pub closeness: Closeness,
}

impl Snapshot {
    /// Finds the stored terms in a text, in the order that they start.
    ///
    /// They may be inflected, and may overlap. A term inside a longer one is left out, and so is
    /// one inside a word. A host's harvested words are no terms. It needs no model, and takes time
    /// in step with the text.
    ///
    /// ```
    /// # use termbridge::{Index, Model, Writer};
    /// # let folder = tempfile::tempdir()?;
    /// # let mut writer = Writer::create(folder.path(), Model::none())?;
    /// writer.add_terms("en", ["wind", "wind turbine"])?;
    /// writer.commit()?;
    ///
    /// let spots = Index::open(folder.path())?.snapshot().spot("en", "Two wind turbines")?;
    /// assert_eq!((spots[0].range.clone(), &*spots[0].term), (4..17, "wind turbine"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn spot(&self, lang: impl AsRef<str>, text: &str) -> Result<Vec<Spot>> {
        let lang: Lang = lang.as_ref().parse()?;
        self.require(&lang)?;
        let lexicon = self.commit.lexicon(&lang)?;
        StoredTerms::new(lang, lexicon).spot(text)
    }
}

impl StoredTerms {
    pub fn spot(&self, text: &str) -> Result<Vec<Spot>> {
        let (tokens, mut spots) = (tokens(text), Vec::<Spot>::new());
        for first in (0..tokens.len()).take_while(|_| self.lexicon.len() > 0) {
            let longest = self.longest(text, &tokens[first..])?;
            spots
                .extend(longest.filter(|spot| {
                    spots.last().is_none_or(|last| last.range.end < spot.range.end)
                }));
        }
        Ok(spots)
    }

    /// The longest term that starts with the first token.
    fn longest(&self, text: &str, tokens: &[Range<usize>]) -> Result<Option<Spot>> {
        let (start, mut longest) = (tokens[0].start, None);
        for token in tokens.iter().take_while(|token| token.end - start <= limits::TERM.most) {
            let (so_far, rest) = (&text[start..token.end], &text[token.end..]);
            // A dash becomes a space in a key only once a word follows it.
            if token.start > start
                && key::is_dash(&text[token.clone()])
                && rest.starts_with(char::is_alphanumeric)
            {
                continue;
            }
            let keys = Keys::new(so_far, &self.lang);
            let probes = [Probe::Stemmed(&keys.stemmed), Probe::Plain(&keys.plain)];
            if !self.lexicon.continues(probes[0])? && !self.lexicon.continues(probes[1])? {
                // A stemmer may drop an elided word, once it sees what follows the apostrophe.
                if rest.starts_with(APOSTROPHES) && token.len() <= 6
                    || so_far.ends_with(APOSTROPHES)
                {
                    continue;
                }
                break;
            }
            if rest.starts_with(['+', '#']) && !rest[1..].starts_with(char::is_alphanumeric) {
                continue;
            }
            for found in self.probe(&keys, &probes)?.into_iter().rev() {
                let is_term = self.lexicon.is_used(found.id, |used| {
                    self.serves(used) && used.is_listing() && !used.is_harvested()
                })?;
                if is_term && found.closeness <= Closeness::Inflection {
                    let term = self.lexicon.text(found.id)?.to_owned();
                    longest =
                        Some(Spot { range: start..token.end, term, closeness: found.closeness });
                }
            }
        }
        Ok(longest)
    }
}

/// The pieces that a term can start or end with: a word, a symbol, or one character of a script
/// without spaces. No dictionary is asked, since it may not know the term.
fn tokens(text: &str) -> Vec<Range<usize>> {
    let is_in_word = |c: char| (is_letter(c) || c.is_numeric()) && !is_unspaced(c);
    let (mut tokens, mut in_word) = (Vec::<Range<usize>>::new(), false);
    for (at, c) in text.char_indices() {
        let is_attached = key::is_attached(c);
        match tokens
            .last_mut()
            .filter(|last| last.end == at && (is_attached || in_word && is_in_word(c)))
        {
            Some(last) => last.end += c.len_utf8(),
            None if c.is_whitespace() || is_attached => {}
            None => tokens.push(at..at + c.len_utf8()),
        }
        in_word = if is_attached { in_word } else { is_in_word(c) };
    }
    tokens
}
