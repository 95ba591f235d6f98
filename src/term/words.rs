//! Running text as words, and the words that carry no meaning of their own.

use std::ops::Range;

use icu_properties::CodePointMapData;
use icu_properties::props::Script;
use icu_segmenter::WordSegmenter;
use rustc_hash::FxHashSet;

use super::key;
use super::lang::Lang;

/// Model-written: English words that texts of any field have.
pub(crate) const GENERAL: &str = include_str!("general-words.txt");

/// Whether the character is of a script that puts no spaces between words.
pub(crate) fn is_unspaced(c: char) -> bool {
    use Script as S;
    let unspaced =
        [S::Han, S::Hiragana, S::Katakana, S::Thai, S::Lao, S::Khmer, S::Myanmar, S::Tibetan];
    !c.is_ascii() && (c == 'ー' || unspaced.contains(&CodePointMapData::<Script>::new().get(c)))
}

/// The length of a text in letters. A character of a script without spaces says as much as four.
pub(crate) fn letters(text: &str) -> usize {
    text.chars().map(|c| if is_unspaced(c) { 4 } else { 1 }).sum()
}

/// Where each word is, by Unicode's rules and dictionaries. `C++` and a code such as `V90-2.0` are
/// one word each.
pub(crate) fn split(text: &str) -> Vec<Range<usize>> {
    let mut words: Vec<Range<usize>> = Vec::new();
    let mut start = 0;
    let segmenter = WordSegmenter::new_auto(Default::default());
    // The time that ICU's dictionaries take grows with the square of a text's length.
    let ends = stretches(text, 1024).flat_map(|part| {
        segmenter.segment_str(&text[part.clone()]).skip(1).map(move |end| part.start + end)
    });
    for end in ends {
        let word = &text[start..end];
        let is_word = word.contains(char::is_alphanumeric);
        let is_sign = ["+", "#"].contains(&word) && !text[end..].starts_with(char::is_alphanumeric);
        let continues = |last: &Range<usize>| match &text[last.end..start] {
            "" => is_sign,
            "-" | "/" => is_word && is_code(&text[last.start..end]),
            _ => false,
        };
        match words.last_mut() {
            Some(last) if continues(last) => last.end = end,
            _ if is_word => words.push(start..end),
            _ => {}
        }
        start = end;
    }
    words
}

/// The pieces that a term can start or end with: a word, a symbol, or one character of a script
/// without spaces. No dictionary is asked, since it may not know the term.
pub(crate) fn tokens(text: &str) -> Vec<Range<usize>> {
    let is_in_word = |c: char| (key::is_letter(c) || c.is_numeric()) && !is_unspaced(c);
    let (mut tokens, mut in_word) = (Vec::<Range<usize>>::new(), false);
    for (at, c) in text.char_indices() {
        let is_attached = key::is_attached(c);
        let continues = is_attached || in_word && is_in_word(c);
        match tokens.last_mut() {
            Some(last) if continues && last.end == at => last.end += c.len_utf8(),
            _ if c.is_whitespace() || is_attached => {}
            _ => tokens.push(at..at + c.len_utf8()),
        }
        in_word = if is_attached { in_word } else { is_in_word(c) };
    }
    tokens
}

/// The first few words, without the marks in and between them: `l'axe` is two.
pub(crate) fn bare(text: &str) -> Vec<&str> {
    const MOST: usize = 24;
    let mut words = Vec::new();
    for run in text.split(|c: char| !c.is_alphanumeric() && !key::is_letter(c)) {
        if run.contains(is_unspaced) {
            words.extend(split(run).into_iter().map(|word| &run[word]));
        } else if !run.is_empty() {
            words.push(run);
        }
    }
    words.truncate(MOST);
    words
}

/// Cuts a text into stretches of at most so many bytes: after a full stop if there is one, or else
/// after another mark or a space.
pub(crate) fn stretches(text: &str, most: usize) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let rest = text.get(start..).filter(|rest| !rest.is_empty())?;
        let part = &rest[..rest.floor_char_boundary(most)];
        let after = |marks: &[&str]| {
            marks.iter().filter_map(|mark| Some(part.rfind(mark)? + mark.len())).max()
        };
        let cut = (part.len() < rest.len())
            .then(|| after(&[". ", "。"]).or_else(|| after(&[" ", "，", "、"])));
        let range = start..start + cut.flatten().unwrap_or(part.len());
        start = range.end;
        Some(range)
    })
}

/// Whether the text is short, and made of digits and capitals.
fn is_code(text: &str) -> bool {
    text.len() <= 40
        && text.contains(|c: char| c.is_ascii_digit())
        && !text.contains(|c: char| c.is_lowercase() || is_unspaced(c))
}

/// A language's articles, prepositions, pronouns and the like. Some languages have no list.
#[derive(Clone, Debug)]
pub(crate) struct StopWords {
    lang: Lang,
    folded: FxHashSet<String>,
}

impl StopWords {
    pub fn new(lang: &Lang) -> StopWords {
        let listed = stop_words::lookup(lang.language()).unwrap_or_default();
        let folded = listed.iter().map(|word| key::folded(word, lang)).collect();
        StopWords { lang: lang.clone(), folded }
    }

    /// The folded key of each, in no order.
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.folded.iter().map(String::as_str)
    }

    /// `IT` and `WHO` are no stop words.
    pub fn has(&self, word: &str) -> bool {
        !is_acronym(word) && self.folded.contains(&key::folded(word, &self.lang))
    }
}

pub(crate) fn is_acronym(word: &str) -> bool {
    word.chars().filter(|c| c.is_uppercase()).count() > 1
        && !word.trim_end_matches('s').contains(char::is_lowercase)
}

#[cfg(test)]
mod tests {
    #[test]
    fn codes_stay_whole_and_unspaced_text_is_cut() {
        let cut = |text: &'static str| {
            super::split(text).into_iter().map(|word| &text[word]).collect::<Vec<_>>()
        };
        assert_eq!(
            cut("C++ on a V90-2.0, cut-in a+b"),
            ["C++", "on", "a", "V90-2.0", "cut", "in", "a", "b"]
        );
        assert_eq!(cut("海上风力"), ["海上", "风力"]);
    }

    #[test]
    fn bare_words_have_no_marks() {
        assert_eq!(super::bare("l'axe du 5e (rotor)"), ["l", "axe", "du", "5e", "rotor"]);
        assert_eq!(super::bare("DNA海上风力"), ["DNA", "海上", "风力"]);
    }
}
