//! Bytes to numbered lines of valid text.

use std::cell::Cell;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8};

use crate::error::{Error, IoContext, Result};
use crate::remedy::Remedy;
use crate::term::limits;

/// The bytes of text that are decoded at a time.
const CHUNK: usize = 16 << 10;

/// A cell without the quotes that a spreadsheet has put around it.
pub(crate) fn unquoted(cell: &str) -> String {
    let inside = cell.trim().strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let inside = inside.filter(|text| !text.replace("\"\"", "").contains('"'));
    inside.map_or_else(|| cell.to_owned(), |text| text.replace("\"\"", "\""))
}

pub(crate) fn at_line(error: Error, line: u64) -> Error {
    error.within(format_args!("line {line}"))
}

/// Puts a line's number before the error of a result.
pub(crate) trait AtLine {
    fn at_line(self, line: u64) -> Self;
}

impl<T> AtLine for Result<T> {
    fn at_line(self, line: u64) -> Self {
        self.map_err(|error| at_line(error, line))
    }
}

pub(crate) fn first_cell(line: &str) -> &str {
    line.split('\t').next().unwrap_or_default()
}

/// Whether a word is in a list whose words are parted by spaces.
pub(crate) fn is_among(word: &str, list: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == word)
}

/// A stream of text that stops at the first line that is too long or wrongly encoded.
pub(crate) struct Lines {
    bytes: BufReader<Box<dyn Read>>,
    path: PathBuf,
    decoder: Decoder,
    is_finished: bool,
    chunk: String,
    /// How much of `chunk` has gone into lines.
    used: usize,
    /// What ends a piece, beside a line break.
    delimiter: u8,
    number: Rc<Cell<u64>>,
    line: String,
    /// How much of `line` a `Read` has taken.
    taken: usize,
}

impl Lines {
    /// A byte-order mark overrides `encoding`.
    pub fn new(bytes: Box<dyn Read>, encoding: &'static Encoding, path: &Path) -> Lines {
        Lines {
            bytes: BufReader::new(bytes),
            path: path.to_owned(),
            decoder: encoding.new_decoder(),
            is_finished: false,
            chunk: String::with_capacity(CHUNK),
            used: 0,
            delimiter: b'\n',
            number: Rc::new(Cell::new(1)),
            line: String::new(),
            taken: 0,
        }
    }

    /// The lines of UTF-8 that is in memory.
    pub fn of(text: impl AsRef<[u8]> + 'static) -> Lines {
        Lines::new(Box::new(Cursor::new(text)), UTF_8, Path::new(""))
    }

    /// Applies the line limit to each tag with the text before it, as XML is often one long line.
    pub fn in_tags(self) -> Lines {
        Lines { delimiter: b'>', ..self }
    }

    /// The encoding, which a byte-order mark may change until a line has been read.
    pub fn encoding(&self) -> &'static Encoding {
        self.decoder.encoding()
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

    /// Calls `visit` with each line's number and text, and says on which line it failed.
    pub fn for_each(mut self, mut visit: impl FnMut(u64, &str) -> Result<()>) -> Result<()> {
        while let Some((number, line)) = self.next_line()? {
            visit(number, line.trim_end_matches(['\r', '\n'])).at_line(number)?;
        }
        Ok(())
    }

    /// The next line's number, and its text up to and with its LF, CRLF or CR.
    pub fn next_line(&mut self) -> Result<Option<(u64, &str)>> {
        let number = self.number.get() + u64::from(self.line.ends_with(['\n', '\r']));
        self.number.set(number);
        self.line.clear();
        while !self.line.ends_with(['\n', char::from(self.delimiter)]) {
            self.decode()?;
            let rest = &self.chunk[self.used..];
            if rest.is_empty() || self.line.ends_with('\r') && !rest.starts_with('\n') {
                break;
            }
            let end = rest.bytes().position(|byte| [b'\n', b'\r', self.delimiter].contains(&byte));
            let end = end.map_or(rest.len(), |at| at + 1);
            self.line.push_str(&rest[..end]);
            self.used += end;
            limits::LINE.check(self.line.len().saturating_sub("\r\n".len())).at_line(number)?;
        }
        self.taken = self.line.len();
        if self.line.contains('\0') {
            return Err(at_line(misencoded("the text", self.encoding()), number));
        }
        Ok((!self.line.is_empty()).then_some((number, &self.line)))
    }

    /// Refills a chunk that is used up. Where the bytes stop making sense, the text ends in a NUL.
    /// No text holds one, so the lines before it are still read, and its own line is refused.
    fn decode(&mut self) -> Result<()> {
        while self.used == self.chunk.len() && !self.is_finished {
            let bytes = self.bytes.fill_buf().cannot("read", &self.path)?;
            let is_last = bytes.is_empty();
            self.chunk.clear();
            let (outcome, count) =
                self.decoder.decode_to_string_without_replacement(bytes, &mut self.chunk, is_last);
            self.bytes.consume(count);
            (self.used, self.is_finished) = (0, is_last);
            if let DecoderResult::Malformed(..) = outcome {
                self.chunk.push('\0');
                self.is_finished = true;
            }
        }
        Ok(())
    }
}

pub(crate) fn misencoded(what: &str, encoding: &'static Encoding) -> Error {
    Error::invalid(format!("{what} is not {}; name the file's encoding", encoding.name()))
        .with_remedy(Remedy::Encoding)
}

/// For parsers that take a reader, which are never handed more than one line at a time.
/// [`unwrap_error`] gets our own errors back out of theirs.
impl BufRead for Lines {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.taken == self.line.len() {
            self.next_line().map_err(io::Error::other)?;
            self.taken = 0;
        }
        Ok(&self.line.as_bytes()[self.taken..])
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
