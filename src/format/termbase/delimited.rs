//! CSV and TSV, quoted as spreadsheets quote them.

use std::io::{Cursor, Read, Write};

use super::table::row::Row;
use super::table::{self, Table};
use crate::error::{Error, Result};
use crate::format::io::bytes::Bytes;
use crate::format::io::text::{at_line, unwrap_error};
use crate::format::{Imported, Input};

/// The lines that are tried with each separator.
pub(crate) const SAMPLE_LINES: usize = 64;

pub(crate) fn read(bytes: Bytes, imported: &mut Imported) -> Result<()> {
    let (mut lines, mut sample) = (bytes.lines()?, String::new());
    for _ in 0..SAMPLE_LINES {
        sample.push_str(lines.next_line()?.map_or("", |(_, line)| line));
    }
    let (_, separator) = best_fit(&sample, &imported.input);
    let mut table = Table::default();
    table.read(rows(Cursor::new(sample).chain(lines), separator), None, imported)?;
    table.finish(imported);
    Ok(())
}

pub(super) fn has_header(start: &str, input: &Input) -> bool {
    let ((understood, _), _) = best_fit(start, input);
    understood > 0
}

/// The separator that makes the best table. A tie goes to the one that the extension suggests.
fn best_fit(sample: &str, input: &Input) -> ((usize, usize), u8) {
    let least_likely_first = if input.extension() == "csv" { b"|\t;," } else { b"|,;\t" };
    let fit = |&separator: &u8| {
        let rows = rows(sample.as_bytes(), separator).map_while(Result::ok);
        let rows: Vec<Row> =
            rows.filter(|row| row.filled().next().is_some()).take(SAMPLE_LINES).collect();
        (table::fitness(&rows, input), separator)
    };
    least_likely_first.iter().map(fit).max_by_key(|&(fitness, _)| fitness).unwrap_or_default()
}

pub(crate) fn write(
    rows: &[Vec<String>],
    separator: u8,
    out: &mut dyn Write,
) -> std::io::Result<()> {
    let mut writer = csv::WriterBuilder::new().delimiter(separator).from_writer(out);
    let guarded = |cell: &String| if needs_guard(cell) { format!("'{cell}") } else { cell.clone() };
    rows.iter().try_for_each(|row| writer.write_record(row.iter().map(guarded)))?;
    writer.flush()
}

/// The byte-order mark tells Excel that the text is UTF-8.
pub(crate) fn write_csv(rows: &[Vec<String>], out: &mut dyn Write) -> std::io::Result<()> {
    out.write_all("\u{feff}".as_bytes())?;
    write(rows, b',', out)
}

/// Ends the input, so that a quote left open swallows it and is found out.
const END: &str = "\0";

pub(crate) fn rows(text: impl Read, separator: u8) -> impl Iterator<Item = Result<Row>> {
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
