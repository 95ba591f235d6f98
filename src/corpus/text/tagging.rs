//! Tells verbs and adverbs from nouns and adjectives with no tagger, by the closed-class words that
//! stand around them in the corpus. A rare word goes by the others that end as it does.

use rustc_hash::FxHashMap;

use super::grammar;
use super::sentences::Text;
use super::vocabulary::{Class, Word};
use crate::error::Result;
use crate::format::is_among;
use crate::progress::Reporter;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tag {
    /// No term has the word.
    Outside,
    /// A term may have the word between two others.
    Link,
    /// The word may describe a noun, and cannot be a term's head.
    Modifier,
    Nominal,
}

/// How many occurrences' worth the evidence of a word's ending is.
const ENDING_WEIGHT: f32 = 2.0;

#[derive(Clone, Copy, Default)]
struct Contexts {
    verbal: f32,
    nominal: f32,
}

impl Contexts {
    fn verbal_share(self, prior: f32) -> f32 {
        (self.verbal + ENDING_WEIGHT * prior) / (self.verbal + self.nominal + ENDING_WEIGHT)
    }
}

/// Each word's tag, and the share of its uses that are verbal.
pub(crate) fn tag(text: &Text, progress: &Reporter) -> Result<Vec<(Tag, f32)>> {
    let (vocabulary, grammar) = (&text.vocabulary, text.vocabulary.grammar);
    let contexts = count_contexts(text, progress)?;
    let mut by_ending: FxHashMap<&str, Contexts> = FxHashMap::default();
    for (word, own) in
        vocabulary.words.iter().zip(&contexts).filter(|(word, _)| word.class == Class::Content)
    {
        // Each word has one vote, however common it is.
        let (pooled, all) =
            (by_ending.entry(ending(word)).or_default(), (own.verbal + own.nominal).max(1.0));
        pooled.verbal += own.verbal / all;
        pooled.nominal += own.nominal / all;
    }
    let tag = |(word, own): (&Word, &Contexts)| {
        let ends_in = |endings| grammar::ends_in(endings, &word.folded);
        let prior = by_ending.get(ending(word)).map_or(0.0, |pooled| pooled.verbal_share(0.2));
        let is_exception =
            grammar.noun_endings.split_whitespace().any(|ending| word.folded.ends_with(ending));
        let looks_verbal = ends_in(grammar.verb_endings) && !is_exception;
        let verbal = own.verbal_share(if looks_verbal { 1.0 } else { prior });
        let tag = match word.class {
            Class::Connector => Tag::Link,
            Class::Determiner if is_among(&word.folded, grammar.inner_determiners) => Tag::Link,
            Class::Content
                if grammar.capitalises_nouns && word.spelling().starts_with(char::is_uppercase) =>
            {
                Tag::Nominal
            }
            Class::Content if verbal < 0.5 && !grammar.capitalises_nouns => Tag::Nominal,
            Class::Content if verbal < 0.5 || ends_in(grammar.participle_endings) => Tag::Modifier,
            _ => Tag::Outside,
        };
        (tag, if tag == Tag::Nominal && grammar.capitalises_nouns { 0.0 } else { verbal })
    };
    Ok(vocabulary.words.iter().zip(&contexts).map(tag).collect())
}

/// The last three letters, or the whole of a word that is too short to have an ending.
fn ending(word: &Word) -> &str {
    match word.folded.char_indices().nth_back(2) {
        Some((start, _)) if word.folded.chars().count() > 4 => &word.folded[start..],
        _ => &word.folded,
    }
}

fn count_contexts(text: &Text, progress: &Reporter) -> Result<Vec<Contexts>> {
    let vocabulary = &text.vocabulary;
    let mut contexts = vec![Contexts::default(); vocabulary.words.len()];
    // Where the lists' determiners are articles, one after a word starts that word's object.
    let has_articles = !vocabulary.grammar.connectors.is_empty();
    for batch in text.batches(progress)? {
        for words in batch?.iter().map(|sentence| &sentence.words) {
            let class =
                |at: usize| words.get(at).map_or(Class::Mark, |&word| vocabulary[word].class);
            for (at, &word) in words.iter().enumerate() {
                let own = &mut contexts[word as usize];
                match (class(at.wrapping_sub(1)), class(at + 1)) {
                    (Class::Determiner, _) => own.nominal += 1.0,
                    (_, Class::Determiner) if has_articles => own.verbal += 1.0,
                    (Class::VerbCue, Class::Content) => own.verbal += 0.7,
                    (Class::VerbCue, _) => own.verbal += 1.0,
                    (Class::Connector, _) | (_, Class::VerbCue) => own.nominal += 1.0,
                    (Class::Content, Class::Connector | Class::Mark) => own.nominal += 0.4,
                    _ => own.nominal += 0.1,
                }
            }
        }
    }
    Ok(contexts)
}
