//! The comments, keywords and strings of a PO file, cut as `msgfmt` cuts them.

use encoding_rs::Encoding;

use crate::error::{Error, Result};
use crate::format::io::text::{AtLine, Lines, misencoded};

pub(super) enum PoToken {
    /// What follows a `#`.
    Comment(String),
    /// A keyword, such as `msgid` or `msgstr[1]`, and the text of all the strings that follow it.
    Text { keyword: String, text: String },
}

/// Calls `visit` with each token, and the line on which it starts.
pub(super) fn read(
    mut lines: Lines,
    mut visit: impl FnMut(u64, PoToken) -> Result<()>,
) -> Result<()> {
    let (mut open, mut line) = (None::<KeywordText>, String::new());
    let mut close = |open: Option<KeywordText>, comment: Option<(u64, &str)>| {
        if let Some(open) = open {
            let line = open.line;
            visit(line, open.finish().at_line(line)?)?;
        }
        comment.map_or(Ok(()), |(line, text)| visit(line, PoToken::Comment(text.to_owned())))
    };
    while let Some(number) = next_line(&mut lines, &mut line)? {
        let mut rest = line.trim();
        while !rest.is_empty() {
            if let Some(comment) = rest.strip_prefix('#') {
                close(open.take(), Some((number, comment)))?;
                break;
            }
            let after = if let Some(quoted) = rest.strip_prefix('"') {
                let open = open.as_mut().ok_or_else(not_po);
                open.and_then(|open| open.append(quoted)).at_line(number)?
            } else {
                let (keyword, after) = rest.split_at(rest.find(['"', '#']).unwrap_or(rest.len()));
                let next = KeywordText::new(number, keyword, lines.encoding()).at_line(number)?;
                close(open.replace(next), None)?;
                after
            };
            rest = after.trim_start();
        }
    }
    close(open, None)
}

/// Reads a line, with those that a last backslash joins to it, and returns its number.
fn next_line(lines: &mut Lines, line: &mut String) -> Result<Option<u64>> {
    line.clear();
    let mut first = None;
    while let Some((number, text)) = lines.next_line()? {
        first = first.or(Some(number));
        let text = text.trim_end_matches(['\r', '\n']);
        // A comment that ends in a Windows folder must not swallow the next message.
        let is_comment = line.is_empty() && text.trim_start().starts_with('#');
        let continued = text.strip_suffix('\\').filter(|_| !is_comment);
        line.push_str(continued.unwrap_or(text));
        if continued.is_none() {
            break;
        }
    }
    Ok(first)
}

pub(super) fn not_po() -> Error {
    Error::invalid("this is not PO; start the line with msgid, msgstr, # or a quoted string")
}

/// A keyword, and its strings so far.
struct KeywordText {
    line: u64,
    keyword: String,
    encoding: &'static Encoding,
    has_string: bool,
    text: String,
    /// What follows `text`. An escape gives a byte in the file's encoding, and the rest of its
    /// character may be another escape, an ASCII letter, or in the next string.
    bytes: Vec<u8>,
}

impl KeywordText {
    fn new(line: u64, keyword: &str, encoding: &'static Encoding) -> Result<KeywordText> {
        let keyword = keyword.replace(char::is_whitespace, "");
        let form = keyword.strip_prefix("msgstr[").and_then(|rest| rest.strip_suffix(']'));
        if !["domain", "msgctxt", "msgid", "msgid_plural", "msgstr"].contains(&&*keyword)
            && form.is_none_or(|number| number.parse::<u32>().is_err())
        {
            return Err(not_po());
        }
        let (encoding, text, bytes) = (encoding.output_encoding(), String::new(), Vec::new());
        Ok(KeywordText { line, keyword, encoding, has_string: false, text, bytes })
    }

    /// Takes a string from after its opening quote, and returns what follows its closing one.
    fn append<'a>(&mut self, mut rest: &'a str) -> Result<&'a str> {
        self.has_string = true;
        // A NUL ends the string's text, as it does in C.
        let mut has_ended = false;
        loop {
            let c = rest.chars().next().ok_or_else(not_po)?;
            rest = &rest[c.len_utf8()..];
            match c {
                '"' => return Ok(rest),
                '\\' => {
                    let byte;
                    (byte, rest) = escape(rest).ok_or_else(not_po)?;
                    has_ended |= byte == 0;
                    // A bell, a backspace and the like would be part of a word.
                    let byte = if matches!(byte, 7 | 8 | 11 | 12) { b' ' } else { byte };
                    self.bytes.extend((!has_ended).then_some(byte));
                }
                _ if has_ended => {}
                _ if c.is_ascii() => self.bytes.push(c as u8),
                _ => {
                    self.decode()?;
                    self.text.push(c);
                }
            }
        }
    }

    fn decode(&mut self) -> Result<()> {
        let text = self.encoding.decode_without_bom_handling_and_without_replacement(&self.bytes);
        self.text.push_str(&text.ok_or_else(|| misencoded("an escape", self.encoding))?);
        self.bytes.clear();
        Ok(())
    }

    fn finish(mut self) -> Result<PoToken> {
        self.decode()?;
        let KeywordText { keyword, text, has_string, .. } = self;
        has_string.then_some(PoToken::Text { keyword, text }).ok_or_else(not_po)
    }
}

/// The byte that the text after a backslash stands for, and the rest of that text.
fn escape(text: &str) -> Option<(u8, &str)> {
    let byte = match *text.as_bytes().first()? {
        b'0'..=b'7' => return number(text, 8, 3),
        b'x' => return number(&text[1..], 16, usize::MAX),
        b'a' => 7,
        b'b' => 8,
        b't' => b'\t',
        b'n' => b'\n',
        b'v' => 11,
        b'f' => 12,
        b'r' => b'\r',
        own @ (b'\\' | b'"' | b'\'' | b'?') => own,
        _ => return None,
    };
    Some((byte, &text[1..]))
}

/// The low byte of the number that a text starts with, and the rest of the text.
fn number(text: &str, radix: u8, most_digits: usize) -> Option<(u8, &str)> {
    let digits = text.chars().take(most_digits).map_while(|c| c.to_digit(radix.into()));
    let (byte, length) = digits.fold((0u8, 0), |(byte, length), digit| {
        (byte.wrapping_mul(radix).wrapping_add(digit as u8), length + 1)
    });
    (length > 0).then(|| (byte, &text[length..]))
}
