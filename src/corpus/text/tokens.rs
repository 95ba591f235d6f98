//! A sentence as words and marks.

use std::ops::Range;

use icu_segmenter::SentenceSegmenter;

use super::grammar::Grammar;
use crate::format::document::LINE_END_HYPHEN;
use crate::term::{Lang, key, words};

/// A longer word is an address or encoded data.
const LONGEST_WORD: usize = 120;

/// A sentence is read again for each of its terms, so text with no full stops is cut.
const LONGEST_SENTENCE: usize = 4096;

/// A word or a mark, before it has an id.
pub(crate) struct RawToken {
    pub range: Range<usize>,
    pub folded: String,
    pub follows_space: bool,
}

pub(super) fn sentences(paragraph: &str) -> Vec<String> {
    let text = single_spaced(paragraph);
    let mut sentences = Vec::new();
    for part in words::stretches(&text, LONGEST_SENTENCE).map(|range| &text[range]) {
        let ends: Vec<usize> =
            SentenceSegmenter::new(Default::default()).segment_str(part).collect();
        sentences.extend(ends.windows(2).map(|span| part[span[0]..span[1]].trim_end().to_owned()));
    }
    sentences
}

pub(super) fn single_spaced(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ")
}

/// A hyphenated word is one token, as is `R&D`, and an elided one is two.
pub(crate) fn split(text: &str, lang: &Lang) -> Vec<RawToken> {
    let mut spans: Vec<Range<usize>> = Vec::new();
    for word in words::split(text) {
        let gap = spans.last().map_or(0, |last| last.end)..word.start;
        match spans.last_mut() {
            Some(last) if ["-", "\u{2010}", "\u{2011}", "&"].contains(&&text[gap.clone()]) => {
                last.end = word.end
            }
            _ => {
                spans.extend(marks(text, gap));
                let cut =
                    if Grammar::of(lang).elides { elision(&text[word.clone()]) } else { None };
                spans.extend(cut.map(|cut| word.start..word.start + cut));
                spans.push(word.start + cut.unwrap_or(0)..word.end);
            }
        }
    }
    spans.extend(marks(text, spans.last().map_or(0, |last| last.end)..text.len()));
    let token = |range: Range<usize>| {
        let word = if range.len() > LONGEST_WORD || is_half(text, &range) {
            "…"
        } else {
            &text[range.clone()]
        };
        let folded = match word.split_once(LINE_END_HYPHEN) {
            Some((start, end)) => {
                format!("{}{LINE_END_HYPHEN}{}", key::folded(start, lang), key::folded(end, lang))
            }
            None => key::folded(word, lang),
        };
        let follows_space = text[..range.start].ends_with(char::is_whitespace);
        RawToken { range, folded, follows_space }
    };
    spans.into_iter().map(token).collect()
}

/// Whether a hyphen stands for the rest of a word, as in `Ebenen- und Kanalliste` and `Ebenenname
/// und -größe`.
fn is_half(text: &str, word: &Range<usize>) -> bool {
    let rest = text[word.end..].strip_prefix('-');
    text[word.clone()].starts_with(char::is_alphabetic)
        && (rest.is_some_and(|rest| rest.starts_with([' ', ',', '/']))
            || text[..word.start].ends_with(" -"))
}

fn marks(text: &str, gap: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let start = gap.start;
    let visible =
        text[gap].char_indices().filter(|&(_, c)| !c.is_whitespace() && !key::is_attached(c));
    visible.map(move |(at, c)| start + at..start + at + c.len_utf8())
}

/// The length of a start such as `l'`, `qu'` or `dell'`.
fn elision(word: &str) -> Option<usize> {
    let (start, rest) = word.split_once(['\'', '’'])?;
    let is_elided = start.len() <= 2 || start.ends_with("qu") || start.ends_with("ll");
    (is_elided && !rest.is_empty()).then(|| word.len() - rest.len())
}
