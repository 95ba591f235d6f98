//! Lines that were broken to fit a page, joined again.

use super::paragraphs::Visit;
use crate::error::Result;
use crate::term::words::is_unspaced;

/// Stands for a hyphen that ended a line. Only the rest of the text can tell if the word has one.
pub(crate) const LINE_END_HYPHEN: char = '\u{ad}';

/// A shorter line is a heading, a cell or an item of a list.
const LEAST_WRAPPED_BYTES: usize = 32;
const MOST_PARAGRAPH_BYTES: usize = 1 << 16;

pub(super) struct Unwrapper<'a> {
    paragraph: String,
    was_full: bool,
    visit: Visit<'a>,
}

impl<'a> Unwrapper<'a> {
    pub fn new(visit: Visit<'a>) -> Unwrapper<'a> {
        Unwrapper { paragraph: String::new(), was_full: false, visit }
    }

    pub fn push(&mut self, line: &str) -> Result<()> {
        let line = line.trim();
        let mut end = self.paragraph.chars().rev();
        let (last, before) = (end.next().unwrap_or(' '), end.next().unwrap_or(' '));
        let first = line.chars().next().unwrap_or(' ');
        let is_hyphenated = ['-', '\u{2010}', '\u{ad}'].contains(&last) && before.is_alphabetic();
        if self.paragraph.len() > MOST_PARAGRAPH_BYTES {
            self.end_paragraph()?;
        } else if is_hyphenated && first.is_alphabetic() {
            self.paragraph.pop();
            self.paragraph.push(if first.is_lowercase() { LINE_END_HYPHEN } else { '-' });
        } else if self.was_full && first.is_lowercase() {
            self.paragraph.push(' ');
        } else if !(self.was_full && is_unspaced(last) && is_unspaced(first)) {
            self.end_paragraph()?;
        }
        self.paragraph.push_str(line);
        self.was_full = line.len() >= LEAST_WRAPPED_BYTES;
        Ok(())
    }

    pub fn end_paragraph(&mut self) -> Result<()> {
        (self.visit)(&std::mem::take(&mut self.paragraph))
    }
}
