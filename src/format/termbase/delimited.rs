//! CSV and TSV, quoted as spreadsheets quote them.

use std::io::{self, Read, Write};

use super::table::row::Row;
use super::table::{self, Table};
use crate::error::{Error, Result};
use crate::format::Imported;
use crate::format::io::bytes::Bytes;
use crate::format::io::text::{Lines, at_line, unwrap_error};

/// The rows that are tried with each separator.
const SAMPLE_ROWS: usize = 64;

pub(crate) fn read(bytes: Bytes, imported: &mut Imported) -> Result<()> {
    let (_, separator) = best_glossary(&bytes);
    Table::read_whole(rows(bytes.lines()?, separator), imported)
}

pub(super) fn has_header(bytes: &Bytes) -> bool {
    let ((understood, _), _) = best_glossary(bytes);
    understood > 0
}

/// The separator that makes the best glossary. A tie goes to the one that the extension suggests.
fn best_glossary(bytes: &Bytes) -> ((usize, usize), u8) {
    let separators = if bytes.input.extension() == "csv" { b"|\t;," } else { b"|,;\t" };
    best_separator(bytes, separators, |rows| table::fitness(rows, &bytes.input))
}

/// Tries each separator on the start of a file, and returns the best fitness with its separator.
/// A tie goes to the later separator.
pub(crate) fn best_separator<F: Copy + Default + Ord>(
    bytes: &Bytes,
    separators: &[u8],
    fitness: impl Fn(&[Row]) -> F,
) -> (F, u8) {
    let fit = |&separator: &u8| {
        let rows = rows(Lines::of(bytes.start()), separator).map_while(Result::ok);
        (fitness(&Vec::from_iter(rows.filter(|row| !row.is_blank()).take(SAMPLE_ROWS))), separator)
    };
    separators.iter().map(fit).max_by_key(|&(fitness, _)| fitness).unwrap_or_default()
}

pub(crate) fn write(
    rows: impl IntoIterator<Item: AsRef<[String]>>,
    separator: u8,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut writer = csv::WriterBuilder::new().delimiter(separator).flexible(true).from_writer(out);
    let guarded = |cell: &String| if needs_guard(cell) { format!("'{cell}") } else { cell.clone() };
    rows.into_iter().try_for_each(|row| writer.write_record(row.as_ref().iter().map(guarded)))?;
    writer.flush()
}

/// The byte-order mark tells Excel that the text is UTF-8.
pub(crate) fn write_csv(
    rows: impl IntoIterator<Item: AsRef<[String]>>,
    out: &mut dyn Write,
) -> io::Result<()> {
    out.write_all("\u{feff}".as_bytes())?;
    write(rows, b',', out)
}

/// Ends the input, so that a quote left open swallows it and is found out.
const END: &str = "\n\0";

pub(crate) fn rows(lines: Lines, separator: u8) -> impl Iterator<Item = Result<Row>> {
    // The csv crate's own count of lines is off for CRLF and for blank lines.
    let position = lines.position();
    let mut format = csv::ReaderBuilder::new();
    format.delimiter(separator).has_headers(false).flexible(true);
    let records = format.from_reader(lines.chain(END.as_bytes())).into_records();
    let rows = records.map(move |record| {
        let record = record.map_err(|error| match error.into_kind() {
            csv::ErrorKind::Io(error) => unwrap_error(error),
            other => Error::invalid(format!("{other:?}")),
        })?;
        let text = |cell: &str| unguarded(cell.trim_end_matches(END)).replace("\r\n", "\n");
        let cells: Vec<String> = record.iter().map(text).collect();
        let breaks = cells.iter().flat_map(|cell| cell.matches(['\n', '\r'])).count();
        let line = position.get().saturating_sub(breaks as u64);
        if record.as_slice().ends_with(END) {
            let message =
                "a quote is never closed; close it, or write the cell as \"\"\"quoted\"\" text\"";
            return Err(at_line(Error::invalid(message), line));
        }
        Ok(Row { line, cells })
    });
    rows.filter(|row| !row.as_ref().is_ok_and(|row| row.cells == ["\0"]))
}

/// Whether a spreadsheet would run the cell, or would once its leading apostrophes were gone.
fn needs_guard(cell: &str) -> bool {
    cell.trim_start_matches('\'').starts_with(['=', '+', '-', '@', '\t', '\r'])
}

fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| needs_guard(rest)).unwrap_or(cell)
}
