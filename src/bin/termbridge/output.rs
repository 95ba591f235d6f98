//! Results on standard output, where a term always stays one cell of one line.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use comfy_table::{Table, presets};

use crate::Outcome;

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Aligned columns, for people
    #[default]
    Table,
    /// Tab-separated, with no header
    Tsv,
    /// One JSON object a line
    Jsonl,
}

impl Format {
    /// The one that a file's extension implies.
    fn of(path: Option<&Path>) -> Format {
        let extension = path.and_then(Path::extension).and_then(|extension| extension.to_str());
        extension.and_then(|name| clap::ValueEnum::from_str(name, true).ok()).unwrap_or_default()
    }
}

// No doc comment: clap would make it the description of each command that flattens this.
#[derive(clap::Args)]
pub struct Destination {
    /// How to print the pairs [default: by the output's extension, else table]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Write to this file. One that ends in .xlsx or .csv is a review sheet, for `add` to read back
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Destination {
    /// The review sheet, if one is asked for.
    pub fn sheet(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| self.format.is_none() && is_sheet(path))
    }

    pub fn deliver(&self, write: impl FnOnce(&mut dyn Write, Format) -> io::Result<()>) -> Outcome {
        let path = self.output.as_deref();
        deliver(path, |out| write(out, self.format.unwrap_or_else(|| Format::of(path))))
    }
}

/// The format of a command that prints one report.
#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum ReportFormat {
    /// Aligned columns, for people
    #[default]
    Table,
    /// Tab-separated, with no header
    Tsv,
    /// One JSON object
    #[value(alias = "jsonl")]
    Json,
}

/// Whether the name is that of a review sheet.
pub fn is_sheet(path: &Path) -> bool {
    path.extension().is_some_and(|ending| {
        ["xlsx", "csv"].iter().any(|known| ending.eq_ignore_ascii_case(known))
    })
}

pub fn announce_sheet(path: &Path, rows: usize) {
    eprintln!("{}: {} to review", path.display(), counted(rows, "row"));
}

pub fn stdout() -> impl Write {
    BufWriter::new(io::stdout().lock())
}

/// Writes to a file if one is named, and else to standard output.
pub fn deliver(
    path: Option<&Path>,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Outcome {
    let Some(path) = path.filter(|&path| path != "-") else {
        let mut out = stdout();
        write(&mut out)?;
        return Ok(out.flush()?);
    };
    // All of it is made first, so that a failure leaves an earlier file as it was.
    let mut bytes = Vec::new();
    write(&mut bytes)?;
    Ok(std::fs::write(path, bytes)
        .map_err(|cause| format!("cannot write {}: {cause}", path.display()))?)
}

/// A number for JSON, without the digits that widening it would add.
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
    writeln!(
        out,
        "{}",
        cells.iter().map(|cell| one_line(cell.as_ref())).collect::<Vec<_>>().join("\t")
    )
}

/// Columns that are empty in every row are left out.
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

/// `1 term`, `2 terms`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", indicatif::HumanCount(count as u64), if count == 1 { "" } else { "s" })
}
