//! What the messages of programs have in them beside their words.

use std::ops::Range;

use crate::term::words;

/// Both sides of a segment, without their placeholders and the marks of their shortcut keys.
pub(crate) fn stripped(pair: [&str; 2]) -> [String; 2] {
    let [a, b] = pair.map(without_placeholders);
    [words::without_shortcut(&a, &b), words::without_shortcut(&b, &a)]
}

/// An ellipsis takes each placeholder's place, so that the words on its two sides make no phrase.
fn without_placeholders(text: &str) -> String {
    let (mut kept, mut done) = (String::with_capacity(text.len()), 0);
    // In a memory, `<Enter>` and `&amp;` are as likely text.
    let is_code = |range: &Range<usize>| !text[range.start..].starts_with(['<', '&']);
    for range in words::placeholders(text).into_iter().filter(is_code) {
        kept.extend([&text[done..range.start], "…"]);
        done = range.end;
    }
    kept + &text[done..]
}

#[cfg(test)]
mod tests {
    #[test]
    fn shortcuts_and_placeholders_go_and_words_stay() {
        for (text, expected) in [
            ("&Open", "Open"),
            ("Save _As", "Save As"),
            ("E_xit", "Exit"),
            ("Pre~view", "Preview"),
            ("開く(_O)...", "開く..."),
            ("Copy %1$s to {name}", "Copy … to …"),
            ("R&D", "R&D"),
            ("cut & paste", "cut & paste"),
            ("set file_name", "set file_name"),
            ("~5% of it", "~5% of it"),
        ] {
            assert_eq!(super::stripped([text, text])[0], expected);
        }
    }
}
