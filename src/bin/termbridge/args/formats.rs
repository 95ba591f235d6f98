//! The flags that say how and where results are printed.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use termbridge::Output;

use crate::outcome::Outcome;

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
        let format = self.format.unwrap_or_else(|| Format::of(path));
        Ok(Output::new(path.unwrap_or(Path::new("-"))).write(|out| write(out, format))?)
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
