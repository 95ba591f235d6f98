//! The sheet of a check's findings, and the marks that people write on it.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::io::bytes::{Bytes, zipped_xml};
use super::io::input::Input;
use super::io::output::Output;
use super::termbase::table::MOST_TITLE_ROWS;
use super::termbase::table::row::Row;
use super::termbase::{delimited, workbook};
use super::write_sheet;
use crate::error::{Error, ErrorKind, Result};
use crate::term::limits;

const HEADER: [&str; 10] = [
    "file",
    "segment",
    "line",
    "id",
    "kind",
    "term",
    "expected",
    "found",
    "source text",
    "target text",
];
const FILE: usize = 0;
const SEGMENT: usize = 1;
const LINE: usize = 2;
const ID: usize = 3;
const KIND: usize = 4;
const TERM: usize = 5;
const SOURCE: usize = 8;
const TARGET: usize = 9;

/// The cells by which two rows are the same finding, in the order that they are tried. A segment
/// may have moved, may have a twin, and may have a new translation with the old fault.
const IDENTITIES: [&[usize]; 3] = [
    &[FILE, ID, KIND, TERM, SOURCE, TARGET],
    &[FILE, ID, KIND, TERM, SOURCE, TARGET, SEGMENT],
    &[FILE, ID, KIND, TERM, SOURCE],
];
/// So many characters of a cell are compared, since a workbook cuts a long one short.
const COMPARED: usize = 8_000;

/// A finding's cells, in the order of the header.
pub(crate) type FindingRow = [String; HEADER.len()];

/// Writes the findings, each with the marks that it has on the sheet that is replaced.
pub(crate) fn write(findings: Vec<FindingRow>, output: &Output) -> Result<()> {
    let refusal = |reason: String| {
        let path = output.path.display();
        Error::new(ErrorKind::AlreadyExists, format!("{path} {reason}, or write to another file"))
    };
    let earlier = MarkedSheet::read(&output.path).map_err(|error| {
        refusal(format!("may have marks, and cannot be read ({}); remove it", error.cause()))
    })?;
    let marks = earlier.carry_over(&findings).map_err(|place| {
        refusal(format!("has marks {place} that belong to none of the new findings; remove those"))
    })?;
    let header = HEADER.map(String::from).into_iter().chain(earlier.own_columns.clone()).collect();
    let rows = findings.into_iter().zip(marks).map(|(cells, marks)| {
        let mut row = Vec::from_iter(cells.into_iter().chain(marks.iter().cloned()));
        row.resize(HEADER.len() + earlier.own_columns.len(), String::new());
        row
    });
    write_sheet(&Vec::from_iter([header].into_iter().chain(rows)), &[SEGMENT, LINE], None, output)
}

/// Whether the file is a sheet of findings on which a person has written. Fails for one that may be
/// such a sheet, and cannot be read.
pub(crate) fn has_marks(path: &Path) -> Result<bool> {
    let sheet = MarkedSheet::read(path)?;
    Ok(!sheet.own_columns.is_empty() || sheet.stray.is_some())
}

/// An earlier sheet of findings.
#[derive(Default)]
struct MarkedSheet {
    /// Where each column of the header is. A person may have moved it, or removed it.
    columns: [Option<usize>; HEADER.len()],
    /// The headers of the columns that people added. Cells past the header have an empty one.
    own_columns: Vec<String>,
    /// Each finding, in the order of the segments, and its cells in those columns.
    findings: Vec<(Row, Vec<String>)>,
    /// Where something is written that is beside no finding.
    stray: Option<String>,
}

impl MarkedSheet {
    /// Any other kind of file, or none, gives an empty sheet.
    fn read(path: &Path) -> Result<MarkedSheet> {
        let input = Input::new(path);
        if !input.on_disk().is_some_and(Path::is_file) {
            return Ok(MarkedSheet::default());
        }
        let bytes = Bytes::open(&input)?;
        if bytes.is_zip() && ["xlsx", "xlsm", "ods"].contains(&&*input.extension()) {
            return MarkedSheet::of_workbook(&bytes.into_vec()?);
        }
        match delimited::best_separator(&bytes, b"\t;,", |rows| header(rows).is_some()) {
            (true, separator) => {
                MarkedSheet::of(delimited::rows(bytes.lines()?, separator).collect::<Result<_>>()?)
            }
            (false, _) => Ok(MarkedSheet::default()),
        }
    }

    fn of_workbook(bytes: &[u8]) -> Result<MarkedSheet> {
        let mut sheets = workbook::sheets(bytes)?;
        let Some(at) = sheets.iter().position(|(_, rows)| header(rows).is_some()) else {
            return Ok(MarkedSheet::default());
        };
        let mut sheet = MarkedSheet::of(sheets.remove(at).1)?;
        let other = sheets.iter().find(|(_, rows)| !rows.iter().all(Row::is_blank));
        let notes = zipped_xml(bytes, "xlsx", ["xl/comments1.xml", "xl/comments/comment1.xml"])?;
        sheet.stray = (sheet.stray)
            .or(other.map(|(name, _)| format!("on the sheet {name}")))
            .or(notes.iter().flatten().next().map(|_| "in the notes of cells".to_owned()));
        Ok(sheet)
    }

    fn of(mut rows: Vec<Row>) -> Result<MarkedSheet> {
        rows.retain(|row| !row.is_blank());
        let Some(at) = header(&rows) else { return Ok(MarkedSheet::default()) };
        let header = rows.remove(at);
        let columns = columns(&header);
        let filled = rows.iter().chain([&header]).flat_map(Row::filled).map(|(at, _)| at);
        let mut own = Vec::from_iter(filled.filter(|&at| !columns.contains(&Some(at))));
        own.sort_unstable();
        own.dedup();
        limits::COLUMNS.check(own.len())?;

        let cells = |row: &Row| Vec::from_iter(own.iter().map(|&at| row.cell(at).to_owned()));
        let cell = |row, column: usize| columns[column].map_or("", |at| Row::cell(row, at));
        let is_finding = |row| [KIND, TERM].iter().all(|&column| !cell(row, column).is_empty());
        let stray = rows.iter().find(|row| row.line < header.line || !is_finding(row));
        let stray = stray.map(|row| format!("in row {}", row.line));
        // A person may have sorted the rows.
        rows.sort_by_cached_key(|row| columns[SEGMENT].map(|at| row.cell(at).parse::<u64>().ok()));
        let with_marks = |row: Row| {
            let is_marked = row.filled().any(|(at, _)| !columns.contains(&Some(at)));
            let marks = if is_marked { cells(&row) } else { Vec::new() };
            (row, marks)
        };
        let findings = rows.into_iter().map(with_marks).collect();
        Ok(MarkedSheet { columns, own_columns: cells(&header), findings, stray })
    }

    /// The marks of each new finding. The error says where one is that has no place.
    fn carry_over(&self, new: &[FindingRow]) -> Result<Vec<&[String]>, String> {
        self.stray.clone().map_or(Ok(()), Err)?;
        let mut marks = vec![None::<&[String]>; new.len()];
        let mut open = Vec::from_iter(0..self.findings.len());
        let is_marked = |&at: &usize| !self.findings[at].1.is_empty();
        for identity in IDENTITIES {
            if !open.iter().any(is_marked) {
                break;
            }
            let shared = || identity.iter().filter_map(|&own| Some((own, self.columns[own]?)));
            let mut twins = FxHashMap::<Vec<String>, (Vec<usize>, Vec<usize>)>::default();
            for finding in open.drain(..) {
                let key =
                    shared().map(|(_, at)| comparable(self.findings[finding].0.cell(at))).collect();
                twins.entry(key).or_default().0.push(finding);
            }
            for at in (0..new.len()).filter(|&at| marks[at].is_none()) {
                let key = Vec::from_iter(shared().map(|(own, _)| comparable(&new[at][own])));
                twins.entry(key).and_modify(|(_, places)| places.push(at));
            }
            for (earlier, places) in twins.into_values() {
                if earlier.len() == places.len() {
                    earlier
                        .iter()
                        .zip(places)
                        .for_each(|(&own, at)| marks[at] = Some(&self.findings[own].1));
                } else {
                    open.extend(earlier);
                }
            }
            open.sort_unstable();
        }
        match open.into_iter().filter(is_marked).map(|at| self.findings[at].0.line).min() {
            Some(line) => Err(format!("in row {line}")),
            None => Ok(marks.into_iter().map(Option::unwrap_or_default).collect()),
        }
    }
}

/// The position of the row that has most of the header.
fn header(rows: &[Row]) -> Option<usize> {
    rows.iter().take(MOST_TITLE_ROWS + 1).map(columns).position(|columns| {
        [KIND, TERM].iter().all(|&own| columns[own].is_some())
            && 2 * columns.iter().flatten().count() > HEADER.len()
    })
}

fn columns(header: &Row) -> [Option<usize>; HEADER.len()] {
    HEADER.map(|name| Some(header.filled().find(|(_, cell)| cell.eq_ignore_ascii_case(name))?.0))
}

/// A cell without what a spreadsheet may change when it saves.
fn comparable(cell: &str) -> String {
    cell.chars().filter(|c| !c.is_whitespace() && !c.is_control()).take(COMPARED).collect()
}
