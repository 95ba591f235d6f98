//! The rows of a table as segments.

use super::segment::{BilingualSegment, SegmentSink, unnamed, unsettled};
use crate::error::{Error, Result};
use crate::format::exchange::language;
use crate::format::io::bytes::Bytes;
use crate::format::io::text::{AtLine, at_line, unquoted};
use crate::format::termbase::table::MOST_TITLE_ROWS;
use crate::format::termbase::table::row::Row;
use crate::format::termbase::{delimited, workbook};
use crate::term::{Lang, key};

/// A longer cell is text, and no name of a language.
const LONGEST_HEADER: usize = 50;

/// A quote never hides a tab or a line break here, as sentences often start with one.
pub(super) fn read_tsv(bytes: Bytes, sink: &mut SegmentSink<'_>) -> Result<()> {
    let mut lines = bytes.lines()?;
    let row =
        |(line, text): (u64, &str)| Row { line, cells: text.split('\t').map(unquoted).collect() };
    let rows = std::iter::from_fn(|| lines.next_line().map(|line| line.map(row)).transpose());
    read_rows(rows, sink)
}

pub(super) fn read_csv(bytes: Bytes, sink: &mut SegmentSink<'_>) -> Result<()> {
    let fit = |rows: &[Row]| {
        let has_header = rows.iter().take(MOST_TITLE_ROWS + 1).any(|row| named(row).len() >= 2);
        (has_header, rows.iter().filter(|row| row.cells.len() == 2).count())
    };
    let (_, separator) = delimited::best_separator(&bytes, b"|\t;,", fit);
    read_rows(delimited::rows(bytes.lines()?, separator), sink)
}

pub(super) fn read_workbook(bytes: Bytes, sink: &mut SegmentSink<'_>) -> Result<()> {
    workbook::sheets(&bytes.into_vec()?)?.into_iter().try_for_each(|(name, rows)| {
        // A workbook stores no empty cell at the end of a row.
        let rows = rows.into_iter().map(|mut row| {
            row.cells.resize(row.cells.len().max(2), String::new());
            Ok(row)
        });
        read_rows(rows, sink).map_err(|error| error.within(format_args!("sheet {name}")))
    })
}

fn read_rows(rows: impl Iterator<Item = Result<Row>>, sink: &mut SegmentSink<'_>) -> Result<()> {
    let mut rows = rows.filter(|row| !row.as_ref().is_ok_and(Row::is_blank));
    let mut first = rows.by_ref().take(MOST_TITLE_ROWS + 1).collect::<Result<Vec<Row>>>()?;
    let Some(top) = first.first() else { return Ok(()) };
    let given = sink.given_pair()?;
    let is_header = |(at, named): &(usize, Vec<(usize, Lang)>)| {
        // `No`, `Ne` is a segment too, so a header must have the languages that were given.
        let is_named =
            |lang: &&Lang| named.iter().any(|(_, own)| own.language() == lang.language());
        let agrees =
            |given: &[Lang; 2]| given.iter().filter(is_named).count() > usize::from(*at > 0);
        named.len() >= 2 && given.as_ref().is_none_or(agrees)
    };
    let (columns, pair, width) = match first.iter().map(named).enumerate().find(is_header) {
        Some((at, named)) => {
            let (line, width) = (first[at].line, first[at].cells.len());
            let (columns, pair) = chosen(&named, given.as_ref()).at_line(line)?;
            first.drain(..=at);
            (columns, pair, width)
        }
        None => {
            let column =
                |names: &[&str]| top.filled().find(|(_, cell)| names.contains(&&*key::bare(cell)));
            let pair = given.clone().ok_or_else(unnamed)?;
            match (column(&["source"]), column(&["target", "translation"])) {
                (Some((source, _)), Some((target, _))) => {
                    ([source, target], pair, first.remove(0).cells.len())
                }
                _ => ([0, 1], pair, 2),
            }
        }
    };
    for row in first.into_iter().map(Ok).chain(rows) {
        let row = row?;
        if row.cells.len() < 2 || row.filled().any(|(at, _)| at >= width) {
            let message = "expected a source and its translation, each in a cell of its own; mend the row, \
                or name each column's language in a header";
            return Err(at_line(Error::invalid(message), row.line));
        }
        let texts = vec![columns.map(|at| row.cell(at).to_owned())];
        let languages = Some(pair.clone());
        sink.push(BilingualSegment { line: row.line, texts, languages, ..Default::default() })?;
    }
    Ok(())
}

/// The columns that a row would give a language, were it the header.
fn named(row: &Row) -> Vec<(usize, Lang)> {
    let cells = row.filled().filter(|(_, cell)| cell.len() <= LONGEST_HEADER);
    let mut named: Vec<(usize, Lang)> =
        cells.filter_map(|(at, cell)| Some((at, language::parse(cell)?))).collect();
    // `French`, `Français` is a segment.
    named.dedup_by(|(_, a), (_, b)| a == b);
    named
}

/// The columns of the source and the translation, and their languages.
fn chosen(named: &[(usize, Lang)], given: Option<&[Lang; 2]>) -> Result<([usize; 2], [Lang; 2])> {
    let column = |lang: &Lang| {
        let served = named.iter().filter(|(_, own)| own.language() == lang.language());
        let best = served.min_by_key(|(_, own)| (own != lang, !lang.accepts(own)));
        best.map(|&(at, _)| at)
            .ok_or_else(|| unsettled(&format!("the header has no column for {lang}")))
    };
    match (given, named) {
        (Some(given @ [from, to]), _) => Ok(([column(from)?, column(to)?], given.clone())),
        (None, [(a, from), (b, to)]) => Ok(([*a, *b], [from.clone(), to.clone()])),
        (None, _) => Err(unsettled("the header has more than two languages")),
    }
}
