//! The units of a query's text: what is translated, or passed through, as a whole.

use std::ops::Range;

use crate::term::words::{self, StopWords};
use crate::term::{key, message};

pub(crate) struct QueryUnit {
    pub range: Range<usize>,
    /// A placeholder, a tag, or a name that must not be translated.
    pub is_verbatim: bool,
}

/// The words of a text, its placeholders and its tags.
pub(crate) fn split(text: &str, stop_words: &StopWords) -> Vec<QueryUnit> {
    let (mut units, mut done) = (Vec::new(), 0);
    for range in message::placeholders(text) {
        units.extend(words_of(text, done..range.start, stop_words));
        done = range.end;
        units.push(QueryUnit { range, is_verbatim: true });
    }
    units.extend(words_of(text, done..text.len(), stop_words));
    units
}

fn words_of(text: &str, within: Range<usize>, stop_words: &StopWords) -> Vec<QueryUnit> {
    let shift = |word: Range<usize>| within.start + word.start..within.start + word.end;
    let words: Vec<_> = words::split(&text[within.clone()]).into_iter().map(shift).collect();
    let is_hyphen = |gap: &str| gap.chars().count() == 1 && key::is_dash(gap);
    // The `t` of `t-shirt` means nothing alone. Both words of `wind-powered` do.
    let is_fragment = |word: &Range<usize>| {
        text[word.clone()].chars().count() <= 2
            && !text[word.clone()].contains(words::is_unspaced)
            && !text[word.clone()].chars().all(|c| c.is_ascii_digit())
    };
    let mut ranges = Vec::new();
    for chain in words.chunk_by(|a, b| is_hyphen(&text[a.end..b.start])) {
        match chain {
            [first, .., last] if chain.iter().any(is_fragment) => {
                ranges.push(first.start..last.end)
            }
            _ => ranges.extend(chain.iter().map(|word| without_clitic(text, word, stop_words))),
        }
    }
    ranges.into_iter().map(|range| QueryUnit { range, is_verbatim: false }).collect()
}

/// Drops the `'s` of `Newton's` and the `l'` of `l'eau`.
fn without_clitic(text: &str, word: &Range<usize>, stop_words: &StopWords) -> Range<usize> {
    let whole = &text[word.clone()];
    match whole.split_once(['\'', '’']) {
        Some(_) if stop_words.has(whole) => word.clone(),
        Some((stem, "s")) => word.start..word.start + stem.len(),
        Some((elided, rest))
            if stop_words.has(elided)
                && !elided.starts_with(char::is_uppercase)
                && rest.chars().count() > 2 =>
        {
            word.end - rest.len()..word.end
        }
        _ => word.clone(),
    }
}

/// Makes the units that a range touches one, which is passed through.
pub(super) fn keep(units: &mut Vec<QueryUnit>, range: Range<usize>) {
    let touched = touching(units, &range);
    if !touched.is_empty() {
        let range = units[touched.start].range.start..units[touched.end - 1].range.end;
        units.splice(touched, [QueryUnit { range, is_verbatim: true }]);
    }
}

/// The positions of the units that overlap a range.
pub(super) fn touching(units: &[QueryUnit], range: &Range<usize>) -> Range<usize> {
    units.partition_point(|unit| unit.range.end <= range.start)
        ..units.partition_point(|unit| unit.range.start < range.end)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cut<'a>(lang: &str, text: &'a str) -> Vec<&'a str> {
        let stop_words = StopWords::new(&lang.parse().unwrap());
        split(text, &stop_words).into_iter().map(|unit| &text[unit.range]).collect()
    }

    #[test]
    fn short_parts_stay_with_their_word() {
        assert_eq!(
            cut("en", "t-shirt, USB-C x-ray wind-powered 12-volt Newton's O'Neill"),
            ["t-shirt", "USB-C", "x-ray", "wind", "powered", "12", "volt", "Newton", "O'Neill"]
        );
        assert_eq!(cut("fr", "qualité de l'eau"), ["qualité", "de", "eau"]);
    }

    #[test]
    fn placeholders_are_whole_and_other_signs_are_not() {
        let text = "{count} %s %1$s %(name)d {{ user }} ${id} <a href=x> </b> &amp;";
        assert_eq!(cut("en", text).join(" "), text);
        assert_eq!(cut("en", text).len(), 9);
        assert_eq!(
            cut("en", "50%off a < b > c R&D {x y}"),
            ["50", "off", "a", "b", "c", "R", "D", "x", "y"]
        );
    }
}
