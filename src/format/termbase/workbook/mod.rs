//! Workbooks: each sheet is a table, or one language's part of a table.

mod cells;
mod ods;
mod xlsx;

use std::io::{self, Cursor, Read};

use zip::ZipArchive;

pub(crate) use xlsx::{Typed, write};

use self::cells::{Archive, Cells, unreadable};
use super::table::row::{Row, Sheet};
use super::table::{self, MOST_TITLE_ROWS, Table};
use crate::error::Result;
use crate::format::exchange::language;
use crate::format::io::bytes::Bytes;
use crate::format::{Imported, Input};
use crate::term::limits;

pub(crate) fn read(bytes: Bytes, imported: &mut Imported) -> Result<()> {
    imported.lossy_format = Some("xlsx");
    read_sheets(sheets(&bytes.into_vec()?, &imported.input)?, imported)
}

/// The filled rows of each sheet, under its name.
pub(crate) fn sheets(bytes: &[u8], input: &Input) -> Result<Vec<(String, Vec<Row>)>> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
    require_bounded(&mut archive)?;
    let mut cells = Cells::default();
    match archive.index_for_name("content.xml") {
        Some(_) => ods::read(&mut archive, &mut cells, input)?,
        None => xlsx::read(bytes, &mut cells)?,
    }
    Ok(cells.sheets)
}

/// The sizes that an archive states may be false, so its members are unpacked and counted.
pub(crate) fn require_bounded(archive: &mut Archive<'_>) -> Result<()> {
    limits::UNPACKED
        .check(archive.decompressed_size().unwrap_or(0).try_into().unwrap_or(usize::MAX))?;
    let mut size = 0;
    for at in 0..archive.len() {
        let mut member =
            archive.by_index(at).map_err(unreadable)?.take(limits::UNPACKED.most as u64 + 1);
        size += io::copy(&mut member, &mut io::sink()).map_err(unreadable)? as usize;
        limits::UNPACKED.check(size)?;
    }
    Ok(())
}

fn read_sheets(mut sheets: Vec<(String, Vec<Row>)>, imported: &mut Imported) -> Result<()> {
    sheets.iter_mut().for_each(|(_, rows)| rows.retain(|row| row.filled().next().is_some()));
    sheets.retain(|(_, rows)| !rows.is_empty());
    let languages: Vec<_> = sheets
        .iter()
        .map(|(name, rows)| {
            language::parse(name).filter(|_| table::names_no_language(rows, &imported.input))
        })
        .collect();
    let first = languages.iter().flatten().next().cloned();
    let is_table = |rows: &[Row], imported: &Imported| table::fitness(rows, &imported.input).0 > 0;
    let has_table = first.is_some() || sheets.iter().any(|(_, rows)| is_table(rows, imported));

    let mut joined = Table::default();
    for ((name, mut rows), lang) in sheets.into_iter().zip(languages) {
        imported.sheet = Some(name.clone());
        if lang.is_none() && has_table && !is_table(&rows, imported) {
            imported.remark(rows[0].line, "the sheet is skipped, as no header names its languages");
            continue;
        }
        // Unlike in CSV, a cell past the header is no sign of a misread row.
        let width = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        rows.iter_mut()
            .take(MOST_TITLE_ROWS + 1)
            .for_each(|row| row.cells.resize(width, String::new()));

        let sheet = lang.zip(first.clone()).map(|(lang, first)| Sheet { lang, first });
        let mut own = Table::default();
        let table = if sheet.is_some() { &mut joined } else { &mut own };
        let read = table.read(rows.into_iter().map(Ok), sheet.as_ref(), imported);
        read.map_err(|error| error.within(format_args!("sheet {name}")))?;
        own.finish(imported);
    }
    imported.sheet = None;
    joined.finish(imported);
    Ok(())
}
