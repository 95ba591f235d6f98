//! The terms of concepts in one side of a segment.

use super::memo::TextMemo;
use crate::error::Result;
use crate::index::Spot;
use crate::index::matching::stored_terms::{Match, StoredTerms};
use crate::store::Use;
use crate::term::key::Keys;
use crate::term::{Closeness, words};

/// A longer term in capitals is only typed so.
const LONGEST_ACRONYM: usize = 5;

#[derive(Default)]
pub(super) struct Spotter {
    may_start: TextMemo<bool>,
}

impl Spotter {
    pub fn spot(&self, terms: &StoredTerms, text: &str) -> Result<Vec<Spot>> {
        terms.spot_among(text, is_ruled_on, |token| {
            self.may_start.try_get(token, || terms.may_start(token))
        })
    }
}

/// An unpaired term asks for nothing, so it must not hide a term inside it that does.
fn is_ruled_on(used: Use) -> bool {
    used.is_approved() || used.is_forbidden()
}

/// The terms that a spotted text may be, nearest first.
pub(super) fn readings(terms: &StoredTerms, text: &Keys) -> Result<Vec<Match>> {
    let mut readings = Vec::<Match>::new();
    for found in terms.forms_in_text(text, &terms.base_forms(text)?)? {
        let stored = terms.lexicon.text(found.id)?;
        let is_acronym = words::is_acronym(stored) && stored.chars().count() <= LONGEST_ACRONYM;
        // Once `glasses` is stored it may still be a form of `glass`, but not the other way round.
        let is_stored = readings.first().is_some_and(|first| first.closeness <= Closeness::Case);
        let is_form =
            found.closeness == Closeness::Inflection && stored.len() < text.canonical.len();
        if found.confidence >= 0.5
            && (!is_acronym || text.canonical.contains(stored.trim_end_matches('s')))
            && (found.closeness <= Closeness::Case || is_form || !is_stored)
            && terms.lexicon.is_used(found.id, |used| terms.serves(used) && is_ruled_on(used))?
        {
            readings.push(found);
        }
    }
    // `emails` is nearer to `email` than to `e-mail`.
    readings.sort_by_cached_key(|found| {
        let stored = terms.lexicon.text(found.id).unwrap_or_default().to_lowercase();
        let shared = stored.chars().zip(text.folded.chars()).take_while(|(a, b)| a == b).count();
        (found.closeness, std::cmp::Reverse(shared))
    });
    Ok(readings)
}
