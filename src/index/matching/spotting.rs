//! Stored terms in running text.

use std::ops::Range;
use std::sync::Arc;

use serde::Serialize;

use super::stored_terms::StoredTerms;
use crate::error::Result;
use crate::index::Snapshot;
use crate::store::{Probe, Use};
use crate::term::key::{self, Keys};
use crate::term::words::{self, is_unspaced};
use crate::term::{Closeness, limits};

const APOSTROPHES: [char; 2] = ['\'', '’'];

/// A stored term that a text has.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Spot {
    /// Where the term is in the text, in bytes.
    #[cfg_attr(feature = "schema", schema(value_type = crate::term::ByteRange))]
    pub range: Range<usize>,
    /// The term, spelt as it was stored.
    pub term: String,
    /// How the text differs from the stored term.
    pub closeness: Closeness,
}

impl Snapshot {
    /// Finds the stored terms in a text, in the order that they start.
    ///
    /// The terms may be inflected, and may overlap. A term inside a longer one is left out, and so
    /// is one inside a word. A host's harvested words do not count as terms. Spotting needs no
    /// model, and takes time in proportion to the text's length.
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
        self.stored_terms(lang.as_ref(), "")?.spot(text)
    }
}

/// The stored terms that a stretch of text is a form of, nearest first. `None` says that no term
/// even starts so.
pub(crate) type SpotStep = Option<Arc<[(String, Closeness)]>>;

impl StoredTerms {
    pub fn spot(&self, text: &str) -> Result<Vec<Spot>> {
        let is_term = |used: Use| used.is_listing() && !used.is_harvested();
        self.spot_by(text, |stretch| self.spot_step(stretch, is_term))
    }

    /// Finds terms by asking `step` about ever longer stretches. A caller with much text remembers
    /// the answers of [`spot_step`](Self::spot_step), which spares most of the probes.
    pub fn spot_by(
        &self,
        text: &str,
        step: impl Fn(&str) -> Result<SpotStep>,
    ) -> Result<Vec<Spot>> {
        let (tokens, mut spots) = (words::tokens(text), Vec::<Spot>::new());
        for first in (0..tokens.len()).take_while(|_| self.lexicon.len() > 0) {
            if let Some(spot) = longest(text, &tokens[first..], &step)?
                && spots.last().is_none_or(|last| last.range.end < spot.range.end)
            {
                spots.push(spot);
            }
        }
        Ok(spots)
    }

    /// What a stretch of text is, among the terms that are used in one way.
    pub fn spot_step(&self, stretch: &str, way: fn(Use) -> bool) -> Result<SpotStep> {
        let keys = Keys::new(stretch, &self.lang);
        let bases = self.base_forms(&keys)?;
        if !self.continues(&keys, &bases)? {
            return Ok(None);
        }
        let mut terms = Vec::new();
        for found in self.forms_in_text(&keys, &bases)? {
            let term = self.lexicon.text(found.id)?;
            // In running text, `no table` is not `notable`.
            let is_split = !keys.morphology.has_free_spacing
                && keys.folded.matches(' ').count()
                    > Keys::new(term, &self.lang).plain.matches(' ').count();
            if self.is_used(found.id, way)? && found.confidence >= 0.5 && !is_split {
                terms.push((term.to_owned(), found.closeness));
            }
        }
        Ok(Some(terms.into()))
    }

    fn continues(&self, keys: &Keys, bases: &[[String; 2]]) -> Result<bool> {
        Ok(!bases.is_empty()
            || self.lexicon.continues(Probe::Stemmed(&keys.stemmed))?
            || self.lexicon.continues(Probe::Plain(&keys.plain))?
            || self.lexicon.continues(Probe::Loose(keys.loose.trim_end_matches('.')))?
            || !self.lexicon.find(Probe::Loose(&keys.loosen(&keys.stemmed)))?.is_empty())
    }
}

/// The longest term that starts with the first token.
fn longest(
    text: &str,
    tokens: &[Range<usize>],
    step: impl Fn(&str) -> Result<SpotStep>,
) -> Result<Option<Spot>> {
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
        let Some(terms) = step(so_far)? else {
            // A stemmer may drop an elided word, once it sees what follows the apostrophe.
            let is_elided = so_far.ends_with(APOSTROPHES) && token.start > start;
            if rest.starts_with(APOSTROPHES) && token.len() <= 6 || is_elided {
                continue;
            }
            break;
        };
        let ends_early =
            rest.starts_with(['+', '#']) && !rest[1..].starts_with(char::is_alphanumeric);
        if ends_early || so_far.starts_with('・') || so_far.ends_with('・') {
            continue;
        }
        let range = start..token.end;
        // A long term that is spelt as stored is no accident, though no dictionary has it.
        let is_meant = |(_, closeness): &&(String, Closeness)| {
            so_far.chars().count() > 3 && *closeness <= Closeness::Case
                || !cuts_a_word(text, &range)
        };
        if let Some((term, closeness)) = terms.iter().find(is_meant) {
            longest = Some(Spot { range, term: term.clone(), closeness: *closeness });
        }
    }
    Ok(longest)
}

/// Whether either end of a stretch is inside a word of a script without spaces, as that of `京都`
/// is in `東京都`.
fn cuts_a_word(text: &str, range: &Range<usize>) -> bool {
    const CONTEXT: usize = 36;
    [range.start, range.end].into_iter().any(|edge| {
        let start = text.floor_char_boundary(range.start.saturating_sub(CONTEXT));
        let around = &text[start..text.ceil_char_boundary(range.end + CONTEXT)];
        let is_cut = |word: &Range<usize>| start + word.start < edge && edge < start + word.end;
        text[..edge].ends_with(is_unspaced)
            && text[edge..].starts_with(is_unspaced)
            && words::split(around).iter().any(is_cut)
    })
}
