//! Which words of the sources meet which words of the translations.

use rustc_hash::FxHashMap;

use super::segment::forms::TextWord;

/// Two words with this Dice coefficient or more may translate each other, and with the second surely do.
const ASSOCIATED: f32 = 0.1;
const SURELY_ASSOCIATED: f32 = 0.3;

/// The segments that have each stem, on the source's side and on the translation's.
pub(super) struct Cooccurrence<'a> {
    words: &'a [[Vec<TextWord>; 2]],
    segments: [FxHashMap<&'a str, Vec<usize>>; 2],
}

pub(super) struct SoughtTerm<'a> {
    pub stems: Vec<&'a str>,
    /// The segments that have the term, in order.
    pub segments: Vec<usize>,
}

/// The stems of the words of substance.
pub(super) fn stems(words: &[TextWord]) -> impl Iterator<Item = &str> {
    words.iter().filter(|word| !word.forms.is_minor()).map(|word| &*word.forms.stem)
}

impl<'a> Cooccurrence<'a> {
    pub fn new(words: &'a [[Vec<TextWord>; 2]]) -> Cooccurrence<'a> {
        let segments = [0, 1].map(|side| {
            let mut all = FxHashMap::<&str, Vec<usize>>::default();
            for (segment, own) in words.iter().enumerate() {
                stems(&own[side]).for_each(|stem| all.entry(stem).or_default().push(segment));
            }
            all.values_mut().for_each(Vec::dedup);
            all
        });
        Cooccurrence { words, segments }
    }

    fn having(&self, side: usize, stem: &str) -> &[usize] {
        self.segments[side].get(stem).map_or(&[], Vec::as_slice)
    }

    fn dice(&self, source: &str, target: &str) -> f32 {
        let (a, b) = (self.having(0, source), self.having(1, target));
        2.0 * shared(a, b) as f32 / (a.len() + b.len()).max(1) as f32
    }

    /// Whether a phrase of a segment's translation is there for the term, and for no other word of the
    /// source. Another word has a better claim if it meets the phrase more often, or as often and has
    /// no other translation in the segment.
    pub fn is_due_to(&self, term: &SoughtTerm<'_>, phrase: &[TextWord], segment: usize) -> bool {
        let ([source, target], phrase) = (&self.words[segment], Vec::from_iter(stems(phrase)));
        let claims = |word: &str, stem: &str| {
            let with_phrase = self.having(1, stem);
            let [own, terms] =
                [self.having(0, word), &term.segments].map(|own| shared(own, with_phrase));
            let least = self.dice(word, stem).max(SURELY_ASSOCIATED);
            let is_taken = || {
                stems(target)
                    .any(|other| !phrase.contains(&other) && self.dice(word, other) > least)
            };
            own > terms && (own >= 2 * terms || self.dice(word, stem) > ASSOCIATED)
                || own == terms && !is_taken()
        };
        let mut others = stems(source).filter(|word| !term.stems.contains(word));
        !others.any(|word| phrase.iter().any(|stem| claims(word, stem)))
    }
}

/// The number of segments that two sorted lists have in common.
fn shared(a: &[usize], b: &[usize]) -> usize {
    let (fewer, more) = if a.len() < b.len() { (a, b) } else { (b, a) };
    fewer.iter().filter(|segment| more.binary_search(segment).is_ok()).count()
}
