//! Which runs of words are one term: inflected, hyphenated, reordered or abbreviated.

use crate::corpus::text::run::{LONGEST, Run};
use crate::corpus::text::vocabulary::{Class, Vocabulary, WordId};
use crate::term::key::unaccented;

/// The lemma of the head, then those of the other words in any order. So `speed of the rotor` is
/// `rotor speed`, and `quality water` is not `water quality`.
pub(super) fn key(vocabulary: &Vocabulary, words: &[WordId]) -> Vec<WordId> {
    let lemmas = |words: &[WordId]| {
        let content =
            words.iter().map(|&word| &vocabulary[word]).filter(|word| word.class == Class::Content);
        content.flat_map(|word| word.lemmas.iter().copied()).collect::<Vec<_>>()
    };
    let link = words.iter().position(|&word| vocabulary[word].class == Class::Connector);
    let mut key = lemmas(words);
    if vocabulary.grammar.is_head_last {
        let head = lemmas(&words[..link.unwrap_or(words.len())]).len();
        key[..head].rotate_right(head.min(1));
    }
    if let Some(rest) = key.get_mut(1..) {
        rest.sort_unstable();
    }
    key
}

/// Finds `long form (LF)`, as Schwartz and Hearst (2003) do: the letters of the short form are in
/// the long one, in order, and the first starts it.
pub(super) fn definitions(vocabulary: &Vocabulary, words: &[WordId]) -> Vec<(WordId, Run)> {
    let folded = |at: usize| vocabulary[words[at]].folded.as_str();
    let defined = |at: usize| {
        let short = vocabulary[words[at]].spelling();
        let singular = short.trim_end_matches('s').to_lowercase();
        let letters: Vec<char> = singular.chars().filter(|c| c.is_alphabetic()).collect();
        if short.chars().filter(|c| c.is_uppercase()).count() < 2 || letters.len() > 10 {
            return None;
        }
        let spells = |&start: &usize| {
            let long = unaccented(&(start..at - 1).map(folded).collect::<String>());
            let mut rest = long.chars();
            vocabulary[words[start]].class == Class::Content
                && long.starts_with(letters[0])
                && long.chars().count() > 2 * letters.len()
                && letters.iter().all(|&letter| rest.any(|c| c == letter))
        };
        // The best has the most words whose initials are in the short form.
        let initials = |&start: &usize| {
            let content =
                (start..at - 1).filter(|&at| vocabulary[words[at]].class == Class::Content);
            let is_used = |&at: &usize| unaccented(folded(at)).starts_with(&letters[..]);
            let (used, unused): (Vec<_>, Vec<_>) = content.partition(is_used);
            used.len().min(letters.len()) as isize - unused.len() as isize
        };
        let start =
            ((at - 1).saturating_sub(LONGEST)..at - 1).filter(spells).max_by_key(initials)?;
        Some((words[at], Run::new(&words[start..at - 1])))
    };
    let is_bracketed =
        |&at: &usize| folded(at - 1) == "(" && [")", ",", ";"].contains(&folded(at + 1));
    (2..words.len().saturating_sub(1)).filter(is_bracketed).filter_map(defined).collect()
}
