//! The cells of a workbook, within a bound on their size.

use std::ops::Range;

use crate::error::Result;
use crate::format::exchange::language;
use crate::format::termbase::table::row::Row;
use crate::term::limits;

/// What errors call the format.
pub(super) const WORKBOOK: &str = "an xlsx or ods workbook";

/// Cells that are shown as one. Both ranges count from zero, and neither is empty.
pub(super) struct Merged {
    pub rows: Range<u64>,
    pub columns: Range<usize>,
}

/// The filled cells of all sheets. Shared strings and repeats unpack too, so their size is counted.
#[derive(Default)]
pub(super) struct Cells {
    pub sheets: Vec<(String, Vec<Row>)>,
    size: usize,
}

impl Cells {
    /// Fills a cell of the last sheet. Rows come in order, and both positions count from zero.
    pub fn put(&mut self, row: u64, column: usize, text: &str) -> Result<()> {
        let (Some((_, rows)), false) = (self.sheets.last_mut(), text.is_empty()) else {
            return Ok(());
        };
        let line = row.saturating_add(1);
        if rows.last().is_none_or(|last| last.line != line) {
            rows.push(Row { line, cells: Vec::new() });
        }
        let Some(Row { cells, .. }) = rows.last_mut() else { return Ok(()) };
        let width = cells.len().max(column.saturating_add(1));
        let growth = (width - cells.len()).saturating_mul(2 * size_of::<String>());
        self.size = self.size.saturating_add(growth).saturating_add(text.len() + size_of::<Row>());
        limits::UNPACKED.check(self.size)?;
        cells.resize(width, String::new());
        cells[column] = text.replace("\r\n", "\n");
        Ok(())
    }

    /// Repeats the text of each merged range of the last sheet in the rows that it spans, as a flat
    /// table has it. A title that is alone on its row stays one cell, as does a language above its columns.
    pub fn spread(&mut self, merged: &[Merged]) -> Result<()> {
        let Some((_, rows)) = self.sheets.last_mut() else { return Ok(()) };
        for Merged { rows: spanned, columns } in merged {
            let first = rows.partition_point(|row| row.line <= spanned.start);
            let Some(top) = rows.get(first).filter(|row| row.line == spanned.start + 1) else {
                continue;
            };
            let text = top.cell(columns.start).to_owned();
            if text.is_empty() {
                continue;
            }
            let fills_columns = top.filled().count() > 1 && language::parse(&text).is_none();
            let end = if fills_columns { columns.end } else { columns.start + 1 };
            for row in rows[first..].iter_mut().take_while(|row| row.line <= spanned.end) {
                let width = end.max(row.cells.len());
                let growth = width.saturating_mul(text.len() + size_of::<String>());
                self.size = self.size.saturating_add(growth);
                limits::UNPACKED.check(self.size)?;
                row.cells.resize(width, String::new());
                row.cells[columns.start..end].fill(text.clone());
            }
        }
        Ok(())
    }
}
