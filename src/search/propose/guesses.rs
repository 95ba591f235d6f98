//! What a user may have meant to type: a word without its typo, or with its end.

use super::inquiry::Inquiry;
use super::proposals::Proposals;
use crate::error::Result;
use crate::search::query::pieces::PieceKind;
use crate::term::key::is_letter;
use crate::term::words::is_acronym;

/// Each guess costs a run of the model on one word.
const MOST_TYPOS: usize = 3;
const MOST_COMPLETIONS: usize = 10;
const LONGEST_MENDED: usize = 40;

/// The stored terms that are one edit away, or else such words of the model's vocabulary.
pub(super) fn typos<'a>(inquiry: &Inquiry<'a>, found: &mut Proposals<'a>) -> Result<()> {
    let Inquiry { search, piece, part, .. } = inquiry;
    let (keys, source) = (part.keys(), search.pair.source());
    let is_known = part.is_stored() || inquiry.held.is_some() || inquiry.prepared()?.is_some();
    let is_spelt =
        keys.may_be_misspelt() && piece.text.chars().all(is_letter) && !is_acronym(&piece.normal);
    if !inquiry.may_be_mended || piece.kind != PieceKind::Word || is_known || !is_spelt {
        return Ok(());
    }
    let model = inquiry.model()?;
    if model.word_rank(&keys.folded)?.is_some() || search.background.knows(&piece.text)? {
        return Ok(());
    }
    for (term, confidence) in search.pair.near_spellings(keys)?.into_iter().take(MOST_TYPOS) {
        found.add_guess(term, source).vouch(confidence);
    }
    if found.guesses.is_empty() && inquiry.has_model && keys.folded.len() <= LONGEST_MENDED {
        let mut words = Vec::new();
        for edit in edits(&keys.folded) {
            words.extend(model.word_rank(&edit)?.map(|rank| (rank, edit)));
        }
        words.sort_unstable();
        words.dedup();
        words.iter().take(MOST_TYPOS).for_each(|(_, word)| _ = found.add_guess(word, source));
    }
    Ok(())
}

/// The words of the index, and the commonest of the model's vocabulary, that start so.
pub(super) fn completions<'a>(inquiry: &Inquiry<'a>, found: &mut Proposals<'a>) -> Result<()> {
    let Inquiry { search, piece, part, .. } = inquiry;
    if !inquiry.may_be_mended || !piece.is_unfinished {
        return Ok(());
    }
    let start = part.keys();
    let stored = search.pair.starting_with(start, MOST_COMPLETIONS / 2)?;
    let mut words: Vec<String> = stored.into_iter().map(str::to_owned).collect();
    words.extend(inquiry.model()?.completions(&start.folded, MOST_COMPLETIONS)?);
    for word in words.iter().filter(|word| word.len() > piece.text.len()) {
        // A query of stored words needs no model, and must not come to need one by a guess.
        if inquiry.has_model
            || !search.pair.encodes()
            || search.pair.recognise_part(word)?.is_stored()
        {
            found.add_guess(word, search.pair.source());
        }
    }
    Ok(())
}

/// The spellings with one letter dropped, added, changed or swapped. Another first letter mostly
/// makes another word.
fn edits(word: &str) -> Vec<String> {
    let letters: Vec<char> = word.chars().collect();
    let with = |start: usize, end: usize, new: &[char]| {
        letters[..start].iter().chain(new).chain(&letters[end..]).collect::<String>()
    };
    let alphabet: Vec<char> = if word.is_ascii() { ('a'..='z').collect() } else { letters.clone() };
    let mut edits = Vec::new();
    for (at, &letter) in letters.iter().enumerate().skip(1) {
        edits.push(with(at, at + 1, &[]));
        edits.extend(letters.get(at + 1).map(|&next| with(at, at + 2, &[next, letter])));
        for &other in &alphabet {
            edits.extend([with(at, at, &[other]), with(at, at + 1, &[other])]);
        }
    }
    edits
}
