//! A term of the termbase that a translation has, though its source does not ask for it.

use std::ops::Range;

use super::forms::Lexer;
use super::places::overlap;
use super::requirements::Rendering;
use super::source_term::{SourceTerm, Translations};
use crate::term::words;

/// In bytes.
const LONGEST_FOR_EVERYDAY_WORDS: usize = 140;

/// The stray term that replaces one occurrence of `term`, though the target has the right
/// translation elsewhere. With no stray, the missing translation is taken to be a pronoun.
pub(super) fn replacement(
    term: &SourceTerm,
    all: &[SourceTerm],
    translations: &Translations<'_>,
    strays: &[Range<usize>],
    [source, target]: [&str; 2],
    lexer: &Lexer,
) -> Option<Range<usize>> {
    // How far the two are apart, as shares of their texts.
    let distance = |range: &Range<usize>| {
        let [scale, place] = [target.len(), range.start * source.len()];
        let next = term.ranges.partition_point(|own| own.start * scale < place);
        let beside = term.ranges[next.saturating_sub(1)..].iter().take(2);
        beside.map(|own| (own.start * scale).abs_diff(place)).min()
    };
    // A long translation has an everyday word by chance too often.
    let may_be_everyday = term.asked > 1 && target.len() <= LONGEST_FOR_EVERYDAY_WORDS;
    let strays =
        strays.iter().filter(|&stray| may_be_everyday || is_telling(&target[stray.clone()]));
    let stray = strays.min_by_key(|stray| distance(stray))?;
    let synonyms = Vec::from_iter(all.iter().filter(|other| other.is_synonym_of(term)));
    // One finding does for all the synonyms.
    if !std::ptr::eq(*synonyms.first()?, term) {
        return None;
    }
    let is_stretched = |(rendering, range): (&Rendering, &Range<usize>)| {
        rendering.pattern.is_stretched_to(&target[range.clone()], lexer)
    };
    let counts = |&(rendering, range): &(&Rendering, &Range<usize>)| {
        let is_by_chance = distance(range) > distance(stray) && is_stretched((rendering, range));
        // `Unterkonto` is no `Konto` where it translates `subaccount`.
        let is_part =
            |own: &Rendering| own.pattern.rest_of_compound(&target[range.clone()], lexer).is_some();
        let has_it = |(whole, &(other, own)): (&Range<usize>, &(&SourceTerm, &Rendering))| {
            (whole != range || is_part(rendering) && !is_part(own))
                && !other.is_synonym_of(term)
                && !is_stretched((own, whole))
        };
        !is_by_chance && !translations.enclosing(range).any(has_it)
    };
    let mut given = Vec::from_iter(synonyms.iter().flat_map(|own| own.rendered()).filter(counts));
    given.sort_by_key(|(_, range)| range.start);
    given.dedup_by(|(_, next), (_, last)| overlap(next, last));
    (synonyms.iter().map(|own| own.asked).sum::<usize>() > given.len()).then(|| stray.clone())
}

/// Whether a term is too long to be in a translation by chance, as an everyday word may be.
fn is_telling(term: &str) -> bool {
    term.contains([' ', '-']) || words::letters(term) >= 12
}
