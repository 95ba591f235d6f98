//! The cells of a row, and the sheet that it is on.

use crate::term::{Lang, key};

#[derive(Clone, Debug)]
pub(crate) struct Row {
    pub line: u64,
    pub cells: Vec<String>,
}

impl Row {
    pub fn filled(&self) -> impl Iterator<Item = (usize, &str)> {
        let cells = self.cells.iter().map(|cell| cell.trim());
        cells.enumerate().filter(|(_, cell)| !key::is_blank(cell))
    }

    pub fn is_blank(&self) -> bool {
        self.filled().next().is_none()
    }

    pub fn cell(&self, at: usize) -> &str {
        self.cells.get(at).map_or("", |cell| cell.trim())
    }
}

/// A sheet of a workbook that has a sheet for each language.
pub(crate) struct Sheet {
    pub lang: Lang,
    /// The language of the first such sheet, whose terms the others may repeat.
    pub first: Lang,
}

/// A title and a few lines about the export may stand above the header.
pub(crate) const MOST_TITLE_ROWS: usize = 10;
