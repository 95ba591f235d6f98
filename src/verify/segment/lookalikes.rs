//! Words that only look like a term's translation, as `Bildschirm` does like `Bild`.

use std::cell::LazyCell;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::forms::{Lexer, TextWord};
use super::source_term::SourceTerm;

/// The English words that link a noun to the one that it describes: `size of the image`.
const LINKS: [&str; 4] = ["of", "for", "per", "in"];

/// Takes away what only looks like a term's translation: a name in other capitals, and a
/// compound whose rest translates nothing in the source.
pub(super) fn remove(
    terms: &mut [SourceTerm],
    [source, target]: [&str; 2],
    written: &[TextWord],
    [source_lexer, lexer]: [&Lexer; 2],
) {
    let segment = LazyCell::new(|| SegmentWords::new(source, source_lexer, written));
    let mut terms_at = FxHashMap::<usize, usize>::default();
    for (_, range) in terms.iter().flat_map(|term| &term.rendered) {
        *terms_at.entry(range.start).or_default() += 1;
    }
    for SourceTerm { requirement, ranges, rendered, lookalike, .. } in terms {
        let is_explained = [false, true].map(|has_start| {
            let (segment, ranges) = (&segment, &*ranges);
            LazyCell::new(move || ranges.iter().any(|own| segment.explains(own, has_start)))
        });
        rendered.retain(|(at, range)| {
            let (rendering, found) = (&requirement.renderings[*at], &target[range.clone()]);
            let is_lookalike = if requirement.is_kept && *at == 0 {
                is_miscased(found, &rendering.text, &source[ranges[0].clone()])
            } else {
                let rest = rendering.pattern.rest_of_compound(found, lexer);
                terms_at[&range.start] == 1
                    && rest.is_some_and(|has_start| !*is_explained[usize::from(has_start)])
            };
            *lookalike = lookalike.take().or(is_lookalike.then(|| range.clone()));
            !is_lookalike
        });
    }
}

/// Whether a name is written with other capitals than its own, as `Github` is. It may be in capitals
/// throughout if the source's is.
fn is_miscased(written: &str, name: &str, in_source: &str) -> bool {
    let is_shouted = |text: &str| !text.contains(char::is_lowercase);
    let is_same = |(a, b): &(char, char)| a.to_lowercase().eq(b.to_lowercase());
    name.contains(char::is_uppercase)
        && !(is_shouted(written) && is_shouted(in_source))
        && written.chars().zip(name.chars()).take_while(is_same).any(|(a, b)| a != b)
}

/// A source's words, beside those of its translation.
struct SegmentWords {
    source: Vec<TextWord>,
    is_english: bool,
    /// Whether the source has more words of substance than the target.
    has_word_to_spare: bool,
}

impl SegmentWords {
    fn new(source: &str, lexer: &Lexer, target: &[TextWord]) -> SegmentWords {
        let count = |words: &[TextWord]| words.iter().filter(|own| !own.forms.is_minor()).count();
        let source = lexer.words(source);
        let has_word_to_spare = count(&source) > count(target);
        SegmentWords { source, is_english: lexer.is_english(), has_word_to_spare }
    }

    /// Whether the source has a word that the rest of a compound may translate. `term` is a place in
    /// the source, and `has_start` says whether the compound's rest comes before the term's word.
    fn explains(&self, term: &Range<usize>, has_start: bool) -> bool {
        let first = self.source.partition_point(|word| word.range.end <= term.start);
        let next = self.source.partition_point(|word| word.range.start < term.end);
        let Some(own) = self.source.get(first) else { return true };
        let has_partner = |side: &mut dyn Iterator<Item = &TextWord>, may_touch: bool| {
            let mut is_linked = false;
            for (gap, word) in
                side.take(4).take_while(|word| word.sentence == own.sentence).enumerate()
            {
                if !word.forms.is_minor() {
                    return is_linked || gap == 0 && may_touch || !self.is_english;
                }
                is_linked |= LINKS.contains(&&*word.forms.loose);
            }
            false
        };
        // A word just before the term describes it, and so cannot be the compound's end.
        self.has_word_to_spare
            || has_partner(&mut self.source[next..].iter(), true)
            || has_partner(&mut self.source[..first].iter().rev(), has_start)
    }
}
