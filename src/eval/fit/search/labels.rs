//! Which candidates are right translations, as far as dictionaries and a query's own translation tell.

use rustc_hash::FxHashSet;

use super::queries::{FitQuery, QueryKind};
use crate::error::Result;
use crate::index::{Background, Pair, Sense};
use crate::search::features::SearchFeature::{IsWhole, PartLength};
use crate::search::propose::proposals::Proposal;
use crate::search::query::pieces::Piece;
use crate::term::key::Keys;
use crate::term::{Lang, words};

/// The share of a word's translations that makes a sense one of its usual ones.
const USUAL_SENSE: f32 = 0.1;

/// What is known to translate what, in both directions.
pub(super) struct Truth<'a> {
    pub languages: &'a [Lang; 2],
    pub known: [Background; 2],
}

/// The right answers for one piece of a query.
pub(super) struct PieceTruth<'a> {
    truth: &'a Truth<'a>,
    query: &'a FitQuery,
    piece: &'a Piece,
    meant: Keys,
    /// The stems of the piece's known translations.
    right: FxHashSet<String>,
    /// The stems of the query's translation, with a space at each end.
    translated: String,
}

impl Truth<'_> {
    pub fn of<'a>(&'a self, query: &'a FitQuery, piece: &'a Piece) -> Result<PieceTruth<'a>> {
        let meant = query
            .meant
            .as_ref()
            .map_or(piece.text.clone(), |[typed, meant]| piece.text.replace(typed, meant));
        let meant = Keys::new(&meant, &self.languages[0]);
        let right =
            self.known[0].senses(&meant)?.iter().map(|sense| self.stems(sense.text)).collect();
        let translated = format!(" {} ", self.stems(&query.translated));
        Ok(PieceTruth { truth: self, query, piece, meant, right, translated })
    }

    /// The words of a host that the queries' language has too: those that mean the same in both,
    /// and the false friends.
    pub fn shared_words(&self, host: &Pair) -> Result<[Vec<String>; 2]> {
        let (lexicon, mut shared) = (&host.shared.target.lexicon, [Vec::new(), Vec::new()]);
        for id in 0..lexicon.len() {
            let word = lexicon.text(id)?.to_lowercase();
            let [forth, back] = [0, 1]
                .map(|side| self.known[side].senses(&Keys::new(&word, &self.languages[side])));
            let (forth, back) = (forth?, back?);
            let has_other_sense = |senses: &[Sense<'_>]| {
                senses.iter().any(|sense| sense.is_same_form && sense.text.to_lowercase() != word)
            };
            let is_same =
                |sense: &Sense<'_>| sense.text.to_lowercase() == word && sense.share >= USUAL_SENSE;
            if word.chars().count() > 2
                && !word.contains(' ')
                && has_other_sense(&forth)
                && !back.is_empty()
            {
                shared[usize::from(!back.iter().any(is_same))].push(word);
            }
        }
        Ok(shared)
    }

    fn source_stems(&self, text: &str) -> String {
        Keys::new(text, &self.languages[0]).stemmed
    }

    fn stems(&self, text: &str) -> String {
        Keys::new(&words::bare(text).join(" "), &self.languages[1]).stemmed
    }
}

impl PieceTruth<'_> {
    /// Whether a candidate translates the piece, or `None` if nothing tells.
    pub fn is_right(&self, candidate: &Proposal<'_>) -> Result<Option<bool>> {
        let stems = self.truth.stems(&candidate.text);
        let is_used = self.translated.contains(&format!(" {stems} "));
        let is_whole = candidate.features[IsWhole] > 0.0 && self.translated.trim() == stems;
        // An exclusion also means the compounds that have the word inside.
        let has_part = self.piece.is_unwanted()
            && candidate.features[PartLength] > 0.0
            && self.right.iter().any(|part| words::letters(part) > 3 && stems.contains(part));
        if self.truth.source_stems(&candidate.text) == self.meant.stemmed {
            // The piece's own spelling means the same, unless it is mostly another word there.
            let senses = self.truth.known[1]
                .senses(&Keys::new(&candidate.text, &self.truth.languages[1]))?;
            let is_same =
                |sense: &&Sense<'_>| self.truth.source_stems(sense.text) == self.meant.stemmed;
            let is_usual =
                senses.iter().find(is_same).is_some_and(|sense| sense.share >= USUAL_SENSE);
            return Ok(Some(is_used || is_usual || !senses.iter().any(|sense| sense.is_same_form)));
        }
        if self.right.contains(&stems) || is_whole || has_part {
            return Ok(Some(true));
        }
        let has_translation = !self.query.translated.is_empty();
        let is_told = !self.right.is_empty()
            || has_translation && !is_used
            || self.query.kind == QueryKind::Word;
        Ok((is_told && (self.piece.is_unit() || !is_used)).then_some(false))
    }

    pub fn is_meant(&self, guess: &Proposal<'_>) -> bool {
        let is_altered = self
            .query
            .meant
            .as_ref()
            .is_some_and(|[typed, meant]| *typed == self.piece.text && typed != meant);
        is_altered && Keys::new(&guess.text, &self.truth.languages[0]).stemmed == self.meant.stemmed
    }
}
