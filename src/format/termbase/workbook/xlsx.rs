//! Excel workbooks.

use std::io::Cursor;

use calamine::{Data, DataRef, Dimensions, Reader, SheetType, Xlsx};
use rust_xlsxwriter::{DataValidation, Format, Workbook, XlsxError};

use super::cells::{Cells, Merged, WORKBOOK};
use crate::error::Result;
use crate::format::io::bytes::unreadable;
use crate::format::io::losses::Losses;

/// The most that Excel takes in a cell, in UTF-16 units.
const LONGEST_CELL: usize = 32_767;

pub(super) fn read(bytes: &[u8], cells: &mut Cells) -> Result<()> {
    let unreadable = |cause| unreadable(WORKBOOK, cause);
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?;
    let sheets =
        workbook.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    for name in sheets.map(|sheet| sheet.name.clone()).collect::<Vec<_>>() {
        // Cell by cell, since a range would be as large as its farthest cell is far.
        let mut reader = workbook.worksheet_cells_reader(&name).map_err(unreadable)?;
        cells.sheets.push((name.clone(), Vec::new()));
        while let Some((cell, style)) = reader.next_cell_with_style_id().map_err(unreadable)? {
            let format = reader.styles().get(style).and_then(|style| style.number_format.as_ref());
            let (row, column) = cell.get_position();
            let text = shown(cell.get_value(), format.map_or("", |format| &format.format_code));
            cells.put(row.into(), column as usize, &text)?;
        }
        drop(reader);
        let range = |Dimensions { start, end }| Merged {
            rows: start.0.into()..u64::from(end.0.max(start.0)) + 1,
            columns: start.1 as usize..end.1.max(start.1) as usize + 1,
        };
        let merged = workbook.merge_cells_by_sheet_name(&name).map_err(unreadable)?;
        cells.spread(&merged.into_iter().map(range).collect::<Vec<_>>())?;
    }
    Ok(())
}

/// What a person sees in the cell, as in `007` or `1.10`.
fn shown(value: &DataRef<'_>, format: &str) -> String {
    let (whole, fraction) = format.split_once('.').unwrap_or((format, ""));
    let is_zeros = (1..32).contains(&format.len())
        && whole.bytes().chain(fraction.bytes()).all(|byte| byte == b'0');
    match value {
        DataRef::Float(number) if is_zeros => {
            format!("{number:0width$.digits$}", width = format.len(), digits = fraction.len())
        }
        DataRef::Bool(truth) => truth.to_string().to_uppercase(),
        DataRef::DateTime(moment) if moment.is_datetime() => match moment.as_datetime() {
            Some(moment) => moment.to_string().trim_end_matches(" 00:00:00").to_owned(),
            None => moment.as_f64().to_string(),
        },
        DataRef::Error(_) => String::new(),
        other => Data::from(other.clone()).to_string(),
    }
}

/// Makes a workbook of one sheet, whose first row is a bold header. `numbers` are the columns that
/// hold no text, and `choices` is a column with a drop-down, and what that offers.
pub(crate) fn to_bytes(
    rows: impl IntoIterator<Item: AsRef<[String]>>,
    numbers: &[usize],
    choices: Option<(u16, &[&str])>,
    losses: &mut Losses,
) -> Result<Vec<u8>, XlsxError> {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet().set_name("Terms")?.set_freeze_panes(1, 0)?;
    // With the format of text, what a person types into a cell stays text too.
    let (text, bold) = (Format::new().set_num_format("@"), Format::new().set_bold());
    let mut last = 1;
    for (row, cells) in (0..).zip(rows) {
        last = last.max(row);
        for (at, cell) in
            cells.as_ref().iter().enumerate().filter(|(_, cell)| row == 0 || !cell.is_empty())
        {
            let (column, kept) = (u16::try_from(at).unwrap_or(u16::MAX), shortened(cell));
            losses.count("ends of cells that are too long for Excel", (kept != cell).into());
            if row == 0 {
                sheet.set_column_width(column, 24)?.write_with_format(row, column, kept, &bold)?;
                if !numbers.contains(&at) {
                    sheet.set_column_format(column, &text)?;
                }
            } else if let (Ok(number), true) = (cell.parse::<f64>(), numbers.contains(&at)) {
                sheet.write_number(row, column, number)?;
            } else {
                sheet.write_string_with_format(row, column, kept, &text)?;
            }
        }
    }
    if let Some((column, choices)) = choices {
        // No alert, since a term may be typed there too.
        let list = DataValidation::new().allow_list_strings(choices)?.show_error_message(false);
        sheet.add_data_validation(1, column, last, column, &list)?;
    }
    workbook.save_to_buffer()
}

/// As much of a text as a cell holds.
fn shortened(text: &str) -> &str {
    let mut units = 0;
    let end = text.find(|c: char| {
        units += c.len_utf16();
        units > LONGEST_CELL
    });
    &text[..end.unwrap_or(text.len())]
}
