//! Mending the typos in a query before it is translated.

use super::translation::{Standing, Translation, Translator};
use crate::error::Result;
use crate::index::Pair;
use crate::search::expansion::{Alternative, Basis};
use crate::search::query::pieces::{Piece, PieceKind};
use crate::search::query::syntax::Sign;
use crate::term::Lang;
use crate::term::key::{Keys, is_letter};
use crate::term::words::is_acronym;

/// The words of a query that are looked into, and the guesses for each. A guess costs a run of the model.
const MOST_TYPOS: usize = 4;
const MOST_GUESSES: usize = 4;
/// A word with a surer translation is taken as it is typed.
const DOUBTFUL: f32 = 0.7;
const VOWELS: &str = "aeiouy";

/// Gives the pieces the spellings that were meant, and tells whether any changed.
pub(crate) fn mend(
    query: &str,
    pieces: &mut [Piece],
    translations: &[Translation],
    translator: &Translator<'_>,
) -> Result<bool> {
    let is_doubtful = |(piece, translation): &(&Piece, &Translation)| {
        piece.kind == PieceKind::Word
            && translation.standing == Standing::Unknown
            && translation.sureness < DOUBTFUL
    };
    let mut mended = Vec::new();
    for (word, typed) in pieces.iter().zip(translations).filter(is_doubtful).take(MOST_TYPOS) {
        mended.extend(meant(word, typed.sureness, translator)?);
    }
    for Piece { range, text, .. } in pieces {
        *text = query[range.clone()].to_owned();
        let is_inside =
            |word: &&Piece| range.start <= word.range.start && word.range.end <= range.end;
        for word in mended.iter().rev().filter(is_inside) {
            let within = word.range.start - range.start..word.range.end - range.start;
            text.replace_range(within, &word.text);
        }
    }
    Ok(!mended.is_empty())
}

/// A guess is taken if it is stored, or has a sure translation where the word as typed has none.
fn meant(word: &Piece, typed_sureness: f32, translator: &Translator<'_>) -> Result<Option<Piece>> {
    let may_use_model = !translator.options.approved_only && !word.is_name;
    let (mut best, mut bar) = (None, (typed_sureness + 0.25).max(0.6));
    for text in guesses(&word.text, translator.pair, may_use_model)? {
        let guess = Piece { text, sign: Sign::None, ..word.clone() };
        let Translation { sureness, standing, .. } =
            translator.translate(std::slice::from_ref(&guess))?.remove(0);
        if sureness >= bar
            || best.is_none() && matches!(standing, Standing::Stored | Standing::Approved)
        {
            (best, bar) = (Some(guess), sureness.max(bar) + 0.05);
        }
    }
    Ok(best)
}

/// Makes the alternatives of a mended piece a little less sure, and adds what was typed.
pub(crate) fn doubt(alternatives: &mut Vec<Alternative>, typed: &str, piece: &Piece, lang: &Lang) {
    for alternative in &mut *alternatives {
        alternative.weight *= 0.85;
        if alternative.basis == Basis::Original {
            alternative.basis = Basis::Corrected;
        }
    }
    if piece.is_unit() || piece.kind == PieceKind::Phrase {
        let (text, lang, weight) = (typed.to_owned(), lang.clone(), 0.3);
        let at = alternatives.partition_point(|one| one.weight >= weight);
        alternatives
            .insert(at, Alternative { text, lang, weight, basis: Basis::Original, rarity: None });
    }
}

/// Likeliest first: the stored terms that are one edit away, or else such words of the model's
/// vocabulary. A word that is one token is a word, and no typo.
fn guesses(word: &str, pair: &Pair, may_use_model: bool) -> Result<Vec<String>> {
    let keys = Keys::new(word, pair.source());
    if !keys.may_be_misspelt() || !word.chars().all(is_letter) || is_acronym(word) {
        return Ok(Vec::new());
    }
    let counts = if may_use_model { pair.token_counts(&[&keys.folded])? } else { None };
    let tokens = counts.map(|counts| counts[0]);
    if tokens == Some(1) {
        return Ok(Vec::new());
    }
    let mut guesses = pair.near_spellings(word)?;
    if tokens.is_some() && guesses.is_empty() && word.len() <= 40 {
        let edits = edits(&keys.folded);
        let counts = pair.token_counts(&edits.iter().map(String::as_str).collect::<Vec<_>>())?;
        for (edit, count) in edits.into_iter().zip(counts.unwrap_or_default()) {
            if count == 1 && !guesses.contains(&edit) {
                guesses.push(edit);
            }
        }
    }
    guesses.truncate(MOST_GUESSES);
    Ok(guesses)
}

/// The spellings with a letter doubled or undoubled, and then those with one swapped, dropped or
/// added, or with another vowel. Another first letter or consonant mostly makes another word.
fn edits(word: &str) -> Vec<String> {
    let letters: Vec<char> = word.chars().collect();
    let with = |start: usize, end: usize, new: &[char]| {
        letters[..start].iter().chain(new).chain(&letters[end..]).collect::<String>()
    };
    let alphabet: Vec<char> = if word.is_ascii() { ('a'..='z').collect() } else { letters.clone() };
    let (mut doubled, mut others) = (Vec::new(), Vec::new());
    for (at, &letter) in letters.iter().enumerate().skip(1) {
        let next = letters.get(at + 1).copied();
        if next == Some(letter) {
            doubled.push(with(at, at + 1, &[]));
        } else if letters[at - 1] != letter && next.is_some() {
            doubled.push(with(at, at, &[letter]));
        }
        others.extend(next.map(|next| with(at, at + 2, &[next, letter])));
        others.extend(next.map(|_| with(at, at + 1, &[])));
        others.extend(alphabet.iter().map(|&added| with(at, at, &[added])));
        if VOWELS.contains(letter) {
            others.extend(VOWELS.chars().map(|vowel| with(at, at + 1, &[vowel])));
        }
    }
    [doubled, others].concat()
}
