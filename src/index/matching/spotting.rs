//! Stored terms in running text.

use std::ops::Range;

use serde::Serialize;

use super::stored_terms::StoredTerms;
use crate::error::Result;
use crate::index::Snapshot;
use crate::store::Probe;
use crate::term::key::{self, Keys, is_letter};
use crate::term::words::{self, is_unspaced};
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
            let bases = self.base_forms(&keys)?;
            let probes = [
                Probe::Stemmed(&keys.stemmed),
                Probe::Plain(&keys.plain),
                Probe::Loose(keys.loose.trim_end_matches('.')),
            ];
            let mut continues = !bases.is_empty();
            for probe in probes {
                continues = continues || self.lexicon.continues(probe)?;
            }
            if !continues
                && self.lexicon.find(Probe::Loose(&keys.loosen(&keys.stemmed)))?.is_empty()
            {
                // A stemmer may drop an elided word, once it sees what follows the apostrophe.
                if rest.starts_with(APOSTROPHES) && token.len() <= 6
                    || so_far.ends_with(APOSTROPHES)
                {
                    continue;
                }
                break;
            }
            let ends_early =
                rest.starts_with(['+', '#']) && !rest[1..].starts_with(char::is_alphanumeric);
            if ends_early || [so_far.starts_with('・'), so_far.ends_with('・')].contains(&true) {
                continue;
            }
            for found in self.forms_in_text(&keys, &bases)? {
                let is_term = self.lexicon.is_used(found.id, |used| {
                    self.serves(used) && used.is_listing() && !used.is_harvested()
                })?;
                let (term, range) = (self.lexicon.text(found.id)?, start..token.end);
                // In running text, `no table` is not `notable`.
                let is_split = || {
                    !keys.morphology.has_free_spacing
                        && keys.folded.matches(' ').count()
                            > Keys::new(term, &self.lang).plain.matches(' ').count()
                };
                // A long term that is spelt as stored is no accident, though no dictionary has it.
                let may_be_accident =
                    so_far.chars().count() <= 3 || found.closeness > Closeness::Case;
                if is_term
                    && found.confidence >= 0.5
                    && !is_split()
                    && !(may_be_accident && cuts_a_word(text, &range))
                {
                    longest =
                        Some(Spot { range, term: term.to_owned(), closeness: found.closeness });
                    break;
                }
            }
        }
        Ok(longest)
    }
}

/// Whether either end of a stretch is inside a word of a script without spaces, as that of `京都`
/// is in `東京都`.
fn cuts_a_word(text: &str, range: &Range<usize>) -> bool {
    const CONTEXT: usize = 36;
    [range.start, range.end].into_iter().any(|edge| {
        let start = text.floor_char_boundary(range.start.saturating_sub(CONTEXT));
        let around = &text[start..text.ceil_char_boundary(range.end + CONTEXT)];
        text[..edge].ends_with(is_unspaced)
            && text[edge..].starts_with(is_unspaced)
            && words::split(around)
                .iter()
                .any(|word| start + word.start < edge && edge < start + word.end)
    })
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
