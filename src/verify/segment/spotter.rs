//! The terms of concepts in one side of a segment.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::memo::TextMemo;
use super::verbs::NEAR;
use crate::error::Result;
use crate::index::Spot;
use crate::index::matching::spotting::SpotStep;
use crate::index::matching::stored_terms::{Match, StoredTerms};
use crate::store::Use;
use crate::term::key::{self, Keys};
use crate::term::{Closeness, words};

/// A longer term in capitals is taken for an ordinary word, and not for an acronym.
const LONGEST_ACRONYM: usize = 5;

/// German's forms for all genders: `Autor:innen`, `Autor*in` and `AutorInnen`.
static GENDERED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"[a-zß]((?:[:*]in|In)(?:nen)?)(?-u:\b)").expect("the tests of German compile it")
});

/// The terms of a text. `steps` remembers what each stretch of text was found to be.
pub(super) fn spot(
    terms: &StoredTerms,
    text: &str,
    steps: &TextMemo<SpotStep>,
) -> Result<Vec<Spot>> {
    let step = |stretch: &str| steps.try_get(stretch, || terms.spot_step(stretch, is_ruled_on));
    let spots = terms.spot_by(text, step)?;
    if terms.lang.language() != "de" || !GENDERED.is_match(text) {
        return Ok(spots);
    }
    // Every word stays at its place. `LinkedIn` is spotted as it is written.
    let mut plain = text.to_owned();
    for ending in GENDERED.captures_iter(text).filter_map(|own| own.get(1)) {
        if !spots.iter().any(|spot| spot.range.end == ending.end()) {
            plain.replace_range(ending.range(), &" ".repeat(ending.len()));
        }
    }
    terms.spot_by(&plain, step)
}

/// An unpaired term asks for nothing, so it must not hide a term inside it that does.
pub(super) fn is_ruled_on(used: Use) -> bool {
    used.is_approved() || used.is_forbidden()
}

/// The terms that a spotted text may be, nearest first.
pub(super) fn readings(terms: &StoredTerms, text: &Keys) -> Result<Vec<Match>> {
    let mut readings = Vec::<Match>::new();
    for found in terms.forms_in_text(text, &terms.base_forms(text)?)? {
        let stored = terms.lexicon.text(found.id)?;
        // Once `glasses` is stored it may still be a form of `glass`, but not the other way round.
        let is_stored = readings.first().is_some_and(|first| first.closeness <= Closeness::Case);
        let is_form =
            found.closeness == Closeness::Inflection && stored.len() < text.canonical.len();
        if found.confidence >= 0.5
            && !is_another_term(text, stored)
            && (found.closeness <= Closeness::Case || is_form || !is_stored)
            && terms.lexicon.is_used(found.id, |used| terms.serves(used) && is_ruled_on(used))?
        {
            readings.push(found);
        }
    }
    // `emails` is nearer to `email` than to `e-mail`.
    readings.sort_by_cached_key(|found| {
        let stored = terms.lexicon.text(found.id).unwrap_or_default().to_lowercase();
        (found.closeness, std::cmp::Reverse(key::common_prefix(&stored, &text.folded)))
    });
    Ok(readings)
}

/// Whether a text that a lookup would take for a stored term is, in running text, something else.
fn is_another_term(text: &Keys, stored: &str) -> bool {
    let written = &text.canonical;
    let is_acronym = words::is_acronym(stored) && stored.chars().count() <= LONGEST_ACRONYM;
    // `OpenDocument` is a name.
    let is_name = stored.contains(' ') && !written.contains(' ') && key::is_camel_case(written);
    // `chapter numbering` is no `chapter number`, nor is `listed` a `list`.
    let participles = |text: &str| {
        let words = text.split([' ', '-']).map(|word| word.trim_end_matches(['s', '\'']));
        words.filter(|word| word.ends_with("ing") || word.ends_with("ed")).count()
    };
    let is_derived = || {
        text.folded.contains([' ', '-']) == stored.contains([' ', '-'])
            && participles(&text.folded) != participles(&stored.to_lowercase())
    };
    // Only the head takes a plural, as in `tables of contents`. `Options button` is another term.
    let has_other_modifier = || {
        let stored = stored.to_lowercase();
        let [own, other] =
            [&text.folded, &stored].map(|text| Vec::from_iter(text.split([' ', '-'])));
        let is_plural = |a: &str, b: &str| a.strip_suffix('s') == Some(b);
        let is_changed = |(own, other): (&[&str], &[&str])| {
            (is_plural(own[0], other[0]) || is_plural(other[0], own[0]))
                && !["of", "in", "for", "per", "and", "or", "to"].contains(&own[1])
        };
        own.windows(2).zip(other.windows(2)).any(is_changed)
    };
    // `second` is not `seconds`, nor is the verb `change` `changes`.
    let lacks_plural =
        || stored.to_lowercase().strip_suffix('s') == Some(&text.folded) && !stored.contains(' ');
    is_acronym && !written.contains(stored.trim_end_matches('s'))
        || is_name
        || text.morphology.is_english
            && (is_derived() || has_other_modifier() || lacks_plural() && !is_acronym)
}

/// Whether a word has its capitals from no sentence's start and no title, or was copied together with
/// its neighbour, as in `National Observatory` and `Windows-1252`.
pub(super) fn stands_as_name([source, target]: [&str; 2], word: &Range<usize>) -> bool {
    let before = &source[source.floor_char_boundary(word.start.saturating_sub(NEAR))..word.start];
    let after = &source[word.end..source.floor_char_boundary(word.end + NEAR)];
    let earlier = before.rsplit(' ').skip(1);
    let mut sentence = earlier.clone().take_while(|own| !own.ends_with(['.', ':', '!', '?']));
    let is_plain = |own: &str| own.len() > 4 && own.bytes().all(|byte| byte.is_ascii_lowercase());
    let is_word =
        |own: &&str| own.len() > 1 && own.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let last = before.strip_suffix(' ').and_then(|_| earlier.clone().next()).filter(is_word);
    let next = after
        .strip_prefix([' ', '-'])
        .and_then(|rest| rest.split([' ', ')', '.', ',']).next())
        .filter(is_word);
    words::is_acronym(&source[word.clone()])
        && [before, after].iter().any(|own| own.contains(char::is_lowercase))
        || sentence.any(is_plain)
        || last.is_some_and(|last| target.contains(&source[word.start - last.len() - 1..word.end]))
        || next.is_some_and(|next| target.contains(&source[word.start..word.end + next.len() + 1]))
}
