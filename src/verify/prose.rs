//! The words of a segment that a translator chose, without markup, placeholders and code.

use std::cell::OnceCell;
use std::ops::Range;

use crate::term::words;

/// Both sides without their markup, placeholders and the marks of shortcut keys.
pub(super) fn without_markup(pair: [&str; 2]) -> [String; 2] {
    let [a, b] = pair.map(without_placeholders);
    [words::without_shortcut(&a, &b), words::without_shortcut(&b, &a)]
}

fn without_placeholders(text: &str) -> String {
    let (mut kept, mut done) = (String::with_capacity(text.len()), 0);
    for range in words::placeholders(text) {
        kept.push_str(&text[done..range.start]);
        let (own, rest) = (&text[range.clone()], &text[range.end..]);
        kept.push_str(match &own[..1] {
            "<" if is_emphasis(own)
                && !(kept.ends_with(char::is_lowercase)
                    && rest.starts_with(char::is_uppercase)) =>
            {
                ""
            }
            "<" | "&" => " ",
            // So that the words on its two sides make no term.
            _ => "…",
        });
        done = range.end;
    }
    kept + &text[done..]
}

/// Such a tag may stand inside a word, as one that underlines a letter does.
fn is_emphasis(tag: &str) -> bool {
    let name = tag.trim_start_matches(['<', '/']).split([' ', '>']).next().unwrap_or_default();
    ["b", "i", "u", "em", "strong", "span"].iter().any(|known| name.eq_ignore_ascii_case(known))
}

/// Blanks out addresses, variables, and the names of files and the like that `other` has too.
/// Every word that is left stays at its place.
pub(super) fn without_code(text: &str, other: &str) -> String {
    let (mut kept, other) = (text.to_owned(), OtherSide::new(other));
    let is_outside = |c: char| !c.is_ascii_graphic() || "\"'<>[]|".contains(c);
    for run in text.split(is_outside).filter(|run| run.contains(|c: char| c.is_ascii_punctuation()))
    {
        let start = run.as_ptr().addr() - text.as_ptr().addr();
        for code in code_in(run, &other) {
            let blank = format!("|{}", " ".repeat(code.len() - 1));
            kept.replace_range(start + code.start..start + code.end, &blank);
        }
    }
    kept
}

/// The other side of a segment, in which many names can be sought without reading it for each.
pub(super) struct OtherSide<'a> {
    text: &'a str,
    /// The text from the start of each ASCII word on, sorted.
    tails: OnceCell<Vec<&'a [u8]>>,
}

impl<'a> OtherSide<'a> {
    pub fn new(text: &'a str) -> OtherSide<'a> {
        OtherSide { text, tails: OnceCell::new() }
    }

    /// Whether the text has a name at the start of a word.
    pub fn has(&self, name: &str) -> bool {
        /// The start of a longer name is enough to tell it by.
        fn compared(text: &[u8]) -> &[u8] {
            &text[..text.len().min(128)]
        }
        let tails = self.tails.get_or_init(|| {
            let text = self.text.as_bytes();
            let is_in_word = |at: usize| text[at].is_ascii_alphanumeric();
            let starts =
                (0..text.len()).filter(|&at| is_in_word(at) && (at == 0 || !is_in_word(at - 1)));
            let mut tails = Vec::from_iter(starts.map(|at| compared(&text[at..])));
            tails.sort_unstable();
            tails
        });
        let name = compared(name.as_bytes());
        let next = tails.get(tails.partition_point(|&tail| tail < name));
        next.is_some_and(|tail| tail.starts_with(name))
    }
}

/// `run` is ASCII, and has no space.
fn code_in(run: &str, other: &OtherSide<'_>) -> Vec<Range<usize>> {
    let core = run.trim_matches(|c: char| !c.is_ascii_alphanumeric());
    let is_address = core.contains("://") || core.contains('@') && core.contains('.');
    // As `table.column.width` is, though `U.S.A.` and `then...and` are not.
    let is_qualified = core.split('.').filter(|part| part.len() > 2).count() > 2;
    let is_copied =
        (core.contains(['_', '.', '/', '\\', '=']) || run.starts_with("--")) && other.has(core);
    if !core.is_empty() && (is_address || is_qualified || is_copied) {
        return Vec::from_iter(Some(0..run.len()));
    }
    // `%NAME`, `$name`, `$(NAME)`, and the head of ICU's `{count, plural, …}`.
    let variable = |(at, _): (usize, &str)| {
        let name = run[at + 1..].trim_start_matches('(');
        let rest = name.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
        let is_variable = name.starts_with(|c: char| c.is_ascii_alphabetic())
            && (!run[at..].starts_with('{') || rest.starts_with(','));
        is_variable.then_some(at..run.len() - rest.len())
    };
    run.match_indices(['%', '$', '{']).filter_map(variable).collect()
}
