//! Bytes to numbered lines of valid text.

use std::cell::Cell;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::error::{Error, IoContext, Result};
use crate::remedy::Remedy;
use crate::term::limits;

pub(crate) fn at_line(error: Error, line: u64) -> Error {
    error.within(format_args!("line {line}"))
}

pub(crate) fn first_cell(line: &str) -> &str {
    line.split('\t').next().unwrap_or_default()
}

/// A stream of text that stops at the first line that is too long or wrongly encoded.
pub(crate) struct Lines {
    decoded: BufReader<Box<dyn Read>>,
    path: PathBuf,
    /// The decoder of a named encoding marks what it cannot read with U+FFFD.
    transcoded: bool,
    /// Whether `>` ends a piece too. XML is often one very long line.
    in_tags: bool,
    number: Rc<Cell<u64>>,
    line: Vec<u8>,
    /// How much of `line` a `Read` has taken.
    taken: usize,
}

impl Lines {
    pub fn new(bytes: Box<dyn Read>, encoding: Option<&str>, path: &Path) -> Result<Lines> {
        let named = |label: &str| {
            let unknown = || {
                Error::invalid(format!(
                    "{label:?} is not an encoding; name one such as windows-1252"
                ))
                .with_remedy(Remedy::Encoding)
            };
            Encoding::for_label(label.as_bytes()).ok_or_else(unknown)
        };
        let encoding = encoding.map(named).transpose()?;
        let mut decoder = DecodeReaderBytesBuilder::new();
        decoder.encoding(encoding).bom_override(true).strip_bom(true).utf8_passthru(true);
        let mut decoded = BufReader::new(bytes);
        // The decoder waits for three bytes, which a pipe's first line may not have.
        let is_utf8 = encoding.is_none_or(|named| named == UTF_8);
        if !is_utf8 || !decoded.fill_buf().cannot("read", path)?.is_ascii() {
            decoded = BufReader::new(Box::new(decoder.build(decoded)));
        }
        Ok(Lines {
            decoded,
            path: path.to_owned(),
            transcoded: encoding.is_some(),
            in_tags: false,
            number: Rc::default(),
            line: Vec::new(),
            taken: 0,
        })
    }

    /// Applies the line limit to each tag with the text before it.
    pub fn in_tags(self) -> Lines {
        Lines { in_tags: true, ..self }
    }

    /// The number of the last line read, for when a parser owns the reader.
    pub fn position(&self) -> Rc<Cell<u64>> {
        self.number.clone()
    }

    /// All the text, for a parser that cannot take a stream.
    pub fn into_string(mut self) -> Result<String> {
        let mut text = String::new();
        while let Some((_, line)) = self.next_line()? {
            text.push_str(line);
            limits::UNPACKED.check(text.len())?;
        }
        Ok(text)
    }

    /// The next line's number, and its text up to and with its LF, CRLF or CR.
    pub fn next_line(&mut self) -> Result<Option<(u64, &str)>> {
        let number =
            self.number.get() + u64::from(self.line.last() != Some(&b'>') || !self.in_tags);
        self.number.set(number);
        self.line.clear();
        let last = if self.in_tags { b'>' } else { b'\n' };
        while self.line.last().is_none_or(|&byte| byte != b'\n' && byte != last) {
            let buffer = self.decoded.fill_buf().cannot("read", &self.path)?;
            let after_return = self.line.last() == Some(&b'\r');
            if buffer.first().is_none_or(|&next| after_return && next != b'\n') {
                break;
            }
            let end = buffer.iter().position(|byte| [b'\n', b'\r', last].contains(byte));
            let end = end.map_or(buffer.len(), |at| at + 1);
            self.line.extend(&buffer[..end]);
            self.decoded.consume(end);
            limits::LINE
                .check(self.line.len().saturating_sub("\r\n".len()))
                .map_err(|error| at_line(error, number))?;
        }
        self.taken = self.line.len();
        match str::from_utf8(&self.line) {
            Ok("") => Ok(None),
            Ok(line) if !(line.contains('\0') || self.transcoded && line.contains('\u{fffd}')) => {
                Ok(Some((number, line)))
            }
            _ => {
                let remedy = "name the file's encoding";
                let read_as = if self.transcoded { "in the encoding given" } else { "UTF-8" };
                Err(at_line(
                    Error::invalid(format!("the text is not {read_as}; {remedy}"))
                        .with_remedy(Remedy::Encoding),
                    number,
                ))
            }
        }
    }
}

/// For parsers that take a reader. [`unwrap_error`] gets our own errors back out of theirs.
impl BufRead for Lines {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.taken == self.line.len() {
            self.next_line().map_err(io::Error::other)?;
            self.taken = 0;
        }
        Ok(&self.line[self.taken..])
    }

    fn consume(&mut self, count: usize) {
        self.taken += count;
    }
}

impl Read for Lines {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}

pub(crate) fn unwrap_error(error: io::Error) -> Error {
    error.downcast().unwrap_or_else(|other| Error::invalid(other.to_string()))
}
