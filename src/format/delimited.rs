//! CSV and TSV, quoted as spreadsheets quote them.

use std::io::{Cursor, Read};

use super::table::{self, Row};
use super::text::{at_line, unwrap_error};
use super::{Imported, Input};
use crate::error::{Error, Result};

/// The lines that are tried with each separator.
const SAMPLE_LINES: usize = 64;

pub(super) fn read(input: &Input, imported: &mut Imported) -> Result<()> {
    let (mut lines, mut sample) = (input.lines()?, String::new());
    for _ in 0..SAMPLE_LINES {
        sample.push_str(lines.next_line()?.map_or("", |(_, line)| line));
    }
    let separator = separator(&sample, input);
    table::read(rows(Cursor::new(sample).chain(lines), separator), input, imported)
}

/// The separator that makes the best table. A tie goes to the one that the extension suggests.
fn separator(sample: &str, input: &Input) -> u8 {
    let least_likely_first = if input.extension() == "csv" { b"|\t;," } else { b"|,;\t" };
    let fitness = |&separator: &u8| {
        let rows: Vec<Row> = rows(sample.as_bytes(), separator).map_while(Result::ok).collect();
        table::fitness(&rows, input)
    };
    least_likely_first.iter().copied().max_by_key(fitness).unwrap_or(b',')
}

/// Ends the input, so that a quote left open swallows it and is found out.
const END: &str = "\0";

fn rows(text: impl Read, separator: u8) -> impl Iterator<Item = Result<Row>> {
    let text = text.chain(Cursor::new(format!("\n{END}")));
    let reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(NumberedLines::new(text));
    let mut records = reader.into_records();
    std::iter::from_fn(move || {
        let record = match records.next()? {
            Ok(record) => record,
            Err(error) => {
                return Some(Err(match error.into_kind() {
                    csv::ErrorKind::Io(error) => unwrap_error(error),
                    other => Error::invalid(format!("{other:?}")),
                }));
            }
        };
        let breaks: usize = record
            .iter()
            .map(|cell| cell.replace("\r\n", "\n").matches(['\n', '\r']).count())
            .sum();
        let line = records.reader().get_ref().line.saturating_sub(breaks as u64);
        match record.iter().next_back() {
            Some(END) => None,
            Some(last) if last.ends_with(END) => {
                let message = "a quote is never closed; close it, or write the cell as \"\"\"quoted\"\" text\"";
                Some(Err(at_line(Error::invalid(message), line.max(1))))
            }
            _ => Some(Ok(Row {
                line,
                cells: record.iter().map(|cell| unguarded(cell).replace("\r\n", "\n")).collect(),
            })),
        }
    })
}

/// Hands over one line at a time and counts them. The csv crate's own count is off for CRLF and
/// for blank lines.
struct NumberedLines<R> {
    text: std::io::BufReader<R>,
    line: u64,
    last: u8,
}

impl<R: Read> NumberedLines<R> {
    fn new(text: R) -> Self {
        NumberedLines { text: std::io::BufReader::new(text), line: 0, last: b'\n' }
    }
}

impl<R: Read> Read for NumberedLines<R> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        use std::io::BufRead;
        let ready = self.text.fill_buf()?;
        let end = ready
            .iter()
            .position(|byte| matches!(byte, b'\n' | b'\r'))
            .map_or(ready.len(), |at| at + 1);
        let count = (&ready[..end]).read(buffer)?;
        if let [first, ..] = buffer[..count] {
            self.line += u64::from(self.last == b'\n' || self.last == b'\r' && first != b'\n');
            self.last = buffer[count - 1];
        }
        self.text.consume(count);
        Ok(count)
    }
}

/// Whether a spreadsheet would run the cell, or would once its leading apostrophes were gone.
fn needs_guard(cell: &str) -> bool {
    cell.trim_start_matches('\'').starts_with(['=', '+', '-', '@', '\t', '\r'])
}

fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| needs_guard(rest)).unwrap_or(cell)
}
