//! The cells of a workbook, within a bound on their size.

use std::io::Cursor;

use zip::ZipArchive;

use crate::error::{Error, Result};
use crate::format::termbase::table::row::Row;
use crate::term::limits;

pub(super) type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

pub(super) fn unreadable(cause: impl ToString) -> Error {
    Error::invalid(format!(
        "it cannot be read as an xlsx or ods workbook: {:.200}; save it again",
        cause.to_string()
    ))
}

/// The filled cells of all sheets. Shared strings and repeats unpack too, so it counts its size.
#[derive(Default)]
pub(super) struct Cells {
    pub sheets: Vec<(String, Vec<Row>)>,
    size: usize,
}

impl Cells {
    /// Rows come in order. Both positions count from zero.
    pub fn put(&mut self, row: u64, column: usize, text: &str) -> Result<()> {
        let Some((_, rows)) = self.sheets.last_mut().filter(|_| !text.is_empty()) else {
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
}
