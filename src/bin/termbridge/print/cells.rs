//! Results on standard output, where a term always stays one cell of one line.

use std::io::{self, BufWriter, Write};

use comfy_table::{Table, presets};

use crate::outcome::Outcome;

pub fn stdout() -> impl Write {
    BufWriter::new(io::stdout().lock())
}

pub fn lines(lines: impl IntoIterator<Item = impl AsRef<str>>) -> io::Result<()> {
    let mut out = stdout();
    lines.into_iter().try_for_each(|line| writeln!(out, "{}", one_line(line.as_ref())))?;
    out.flush()
}

/// Prints each value as one line of JSON.
pub fn json(values: &[impl serde::Serialize]) -> Outcome {
    let mut out = stdout();
    values.iter().try_for_each(|value| write_json(&mut out, value))?;
    Ok(out.flush()?)
}

/// Prints a table, or nothing if there are no rows.
pub fn table(header: &[&str], rows: &[Vec<String>]) -> Outcome {
    let mut out = stdout();
    if !rows.is_empty() {
        write_table(&mut out, header, rows)?;
    }
    Ok(out.flush()?)
}

/// Rounds a number for JSON, to drop the digits that widening an `f32` adds.
pub fn decimal(number: f32) -> f64 {
    (f64::from(number) * 1e6).round() / 1e6
}

/// Shows tabs, line breaks and other control characters as escapes.
pub fn one_line(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

pub fn write_tsv<C: AsRef<str>>(out: &mut impl Write, cells: &[C]) -> io::Result<()> {
    let cells: Vec<String> = cells.iter().map(|cell| one_line(cell.as_ref())).collect();
    writeln!(out, "{}", cells.join("\t"))
}

/// Writes aligned columns. A column that is empty in every row is left out.
pub fn write_table(out: &mut impl Write, header: &[&str], rows: &[Vec<String>]) -> io::Result<()> {
    let is_used = |column: &usize| {
        rows.iter().any(|row| row.get(*column).is_some_and(|cell| !cell.is_empty()))
    };
    let columns: Vec<usize> =
        (0..rows.iter().map(Vec::len).max().unwrap_or(0)).filter(is_used).collect();
    let mut table = Table::new();
    table.load_preset(presets::NOTHING);
    if !header.is_empty() {
        table.set_header(columns.iter().map(|&column| header[column]));
    }
    for row in rows {
        table.add_row(
            columns.iter().map(|&column| one_line(row.get(column).map_or("", String::as_str))),
        );
    }
    table.column_iter_mut().for_each(|column| _ = column.set_padding((0, 2)));
    table.lines().try_for_each(|line| writeln!(out, "{}", line.trim_end()))
}

pub fn write_json(out: &mut impl Write, value: &impl serde::Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    writeln!(out)
}

/// A count with its noun, as in `1 term` and `2 terms`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", indicatif::HumanCount(count as u64), if count == 1 { "" } else { "s" })
}
