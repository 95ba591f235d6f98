//! A vector for a word that was not prepared, where there is no model to give one.
//!
//! It is a blend of the vectors of the words that are spelt like it: another form of the word, its two
//! parts, and a word of the host, such as `Klarinetten` for `clarinets`.

use crate::error::Result;
use crate::math::{Vector, VectorRef};
use crate::search::centres::plus;
use crate::search::lookups::{Neighbour, SearchPair};
use crate::term::key;

/// The likeness from which a prepared word may be a form of a word, and from which it surely is.
const LEAST_FORM: f32 = 0.6;
const CLOSE_FORM: f32 = 0.85;
/// The likeness from which a word of the host passes for the same word. A name is less like any.
const LEAST_COGNATE: f32 = 0.5;
/// A vector counts by a power of its likeness, so that a close form outweighs all else. Two
/// languages spell a word less alike than one language spells its forms.
const FORM_POWER: f32 = 6.0;
const COGNATE_POWER: f32 = 2.4;
const PART_WEIGHT: f32 = 0.25;
const SHORTEST_PART: usize = 3;
/// Longer runs of letters are no words, and cutting them every way would cost time.
const LONGEST_WORD: usize = 64;

/// `held` is the host's word of the same spelling. `None` if the language was not prepared.
pub(super) fn vector(
    search: &SearchPair,
    word: &str,
    held: Option<Neighbour<'_>>,
) -> Result<Option<Vector>> {
    if search.prepared.is_empty() {
        return Ok(None);
    }
    if let Some(vector) = held.and_then(|held| held.vector) {
        return Ok(Some(vector.to_owned()));
    }
    let (folded, mut blend) = (key::folded(word, search.pair.source()), Vec::new());
    if let Some((form, likeness @ LEAST_FORM..)) = search.prepared.nearest_form(&folded)? {
        blend.push((form, likeness.powf(FORM_POWER)));
    }
    blend.extend(parts(search, &folded)?.into_iter().map(|part| (part, PART_WEIGHT)));
    let cognate = search.spelt_like(word)?.into_iter().max_by(|a, b| a.1.total_cmp(&b.1));
    if let Some((Neighbour { vector: Some(cognate), .. }, likeness @ LEAST_COGNATE..)) = cognate {
        blend.push((cognate, likeness.powf(COGNATE_POWER)));
    }
    let mut sum = Vec::new();
    for (vector, weight) in blend {
        sum.resize(vector.values.len(), 0.0);
        sum = plus(&sum, weight, &Vec::from_iter(vector.floats()));
    }
    Ok(Vector::quantise(&sum))
}

/// Whether the index has the word or a close form of it, so that its vector is more than a guess.
pub(super) fn is_known(search: &SearchPair, folded: &str) -> Result<bool> {
    Ok(matches!(search.prepared.nearest_form(folded)?, Some((_, CLOSE_FORM..))))
}

/// The longest prepared word that the word starts with and a form of the rest, or else nothing.
fn parts<'a>(search: &'a SearchPair, word: &str) -> Result<Vec<VectorRef<'a>>> {
    let cuts = Vec::from_iter(word.char_indices().map(|(at, _)| at).take(LONGEST_WORD));
    for &cut in cuts.iter().skip(SHORTEST_PART).rev().skip(SHORTEST_PART - 1) {
        if let Some(first) = search.prepared.vector(&word[..cut])?
            && let Some((second, CLOSE_FORM..)) = search.prepared.nearest_form(&word[cut..])?
        {
            return Ok(vec![first, second]);
        }
    }
    Ok(Vec::new())
}
