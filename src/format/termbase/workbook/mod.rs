//! Workbooks: each sheet is a table, or one language's part of a table.

mod cells;
mod ods;
mod xlsx;

pub(crate) use xlsx::to_bytes;

use self::cells::{Cells, WORKBOOK};
use super::table::row::{Row, Sheet};
use super::table::{self, MOST_TITLE_ROWS, Table};
use crate::error::Result;
use crate::format::Imported;
use crate::format::exchange::language;
use crate::format::io::bytes::{Bytes, zipped_xml};

pub(crate) fn read(bytes: Bytes, imported: &mut Imported) -> Result<()> {
    imported.lossy_format = Some("xlsx");
    read_sheets(sheets(&bytes.into_vec()?)?, imported)
}

/// The filled rows of each sheet, under its name.
pub(crate) fn sheets(bytes: &[u8]) -> Result<Vec<(String, Vec<Row>)>> {
    let mut cells = Cells::default();
    match zipped_xml(bytes, WORKBOOK, ["content.xml"])? {
        [Some(content)] => ods::read(content, &mut cells)?,
        [None] => xlsx::read(bytes, &mut cells)?,
    }
    Ok(cells.sheets)
}

pub(crate) fn read_sheets(
    mut sheets: Vec<(String, Vec<Row>)>,
    imported: &mut Imported,
) -> Result<()> {
    sheets.iter_mut().for_each(|(_, rows)| rows.retain(|row| !row.is_blank()));
    sheets.retain(|(_, rows)| !rows.is_empty());
    let input = &imported.input.clone();
    let language = |(name, rows): &(String, Vec<Row>)| {
        if table::names_no_language(rows, input) { language::parse(name) } else { None }
    };
    let languages: Vec<_> = sheets.iter().map(language).collect();
    let first = languages.iter().flatten().next().cloned();
    let has_table =
        first.is_some() || sheets.iter().any(|(_, rows)| table::is_glossary(rows, input));

    let mut joined = Table::default();
    for ((name, mut rows), lang) in sheets.into_iter().zip(languages) {
        imported.sheet = Some(name.clone());
        if lang.is_none() && has_table && !table::is_glossary(&rows, input) {
            imported.remark(rows[0].line, "the sheet is skipped, as no header names its languages");
            continue;
        }
        // Unlike in CSV, a cell past the header is no sign of a misread row.
        let width = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        for row in rows.iter_mut().take(MOST_TITLE_ROWS + 1) {
            row.cells.resize(width, String::new());
        }
        let rows = rows.into_iter().map(Ok);
        let read = match lang.zip(first.clone()) {
            Some((lang, first)) => joined.read(rows, Some(&Sheet { lang, first }), imported),
            None => Table::read_whole(rows, imported),
        };
        read.map_err(|error| error.within(format_args!("sheet {name}")))?;
    }
    imported.sheet = None;
    joined.finish(imported);
    Ok(())
}
