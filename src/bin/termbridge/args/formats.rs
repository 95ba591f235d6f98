//! The flags that say how and where results are printed.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use termbridge::{Index, Output};

use crate::outcome::Outcome;
use crate::print;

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
    /// Writes each item as its JSON, or as a row of its cells.
    pub fn write<T: Serialize>(
        self,
        mut out: impl Write,
        header: &[&str],
        items: &[T],
        cells: impl Fn(&T) -> Vec<String>,
    ) -> io::Result<()> {
        match self {
            Format::Table => {
                print::write_table(&mut out, header, &Vec::from_iter(items.iter().map(cells)))?
            }
            Format::Tsv => {
                items.iter().try_for_each(|item| print::write_tsv(&mut out, &cells(item)))?
            }
            Format::Jsonl => items.iter().try_for_each(|item| print::write_json(&mut out, item))?,
        }
        out.flush()
    }
}

#[derive(clap::Args)]
pub struct Destination<F: clap::ValueEnum + Send + Sync + 'static = Format> {
    /// How to print the pairs [default: by the output's extension, else table]
    #[arg(long, value_enum)]
    format: Option<F>,
    /// Write to this file. One that ends in .xlsx or .csv is a review sheet, for `add` to read back
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl<F: clap::ValueEnum + Copy + Default + Send + Sync> Destination<F> {
    /// The review sheet, if one is asked for.
    pub fn sheet(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| self.format.is_none() && is_sheet(path))
    }

    /// Runs [`check_output`] on the `--output` file, if there is one. `may_be_sheet` says whether
    /// the command can write a review sheet.
    pub fn check<'a>(
        &self,
        inputs: impl IntoIterator<Item = &'a PathBuf>,
        index: Option<&Path>,
        may_be_sheet: bool,
    ) -> Outcome {
        let Some(path) = &self.output else { return Ok(()) };
        check_output(path, inputs, index, may_be_sheet && self.sheet().is_some())
    }

    pub fn deliver(&self, write: impl FnOnce(&mut dyn Write, F) -> io::Result<()>) -> Outcome {
        let path = self.output.as_deref();
        let implied = || F::from_str(path?.extension()?.to_str()?, true).ok();
        let format = self.format.or_else(implied).unwrap_or_default();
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

/// Refuses, before the work begins, an output file that would overwrite an input or someone's
/// review. If the index cannot be opened, none of a sheet's decisions counts as saved.
pub fn check_output<'a>(
    path: &Path,
    inputs: impl IntoIterator<Item = &'a PathBuf>,
    index: Option<&Path>,
    is_sheet: bool,
) -> Outcome {
    let output =
        if is_sheet { Output::new(path).review_sheet() } else { Output::new(path).format("text") };
    let snapshot = index.and_then(|index| Some(Index::open(index).ok()?.snapshot()));
    let inputs: Vec<&Path> = inputs.into_iter().map(PathBuf::as_path).collect();
    Ok(output.check(&inputs, snapshot.as_ref())?)
}
