//! `termbridge verify`.

use std::io::{self, Write};
use std::path::PathBuf;

use termbridge::{Finding, FindingKind, Lang, Output, Verification, Verifier};

use crate::args::{Destination, Format, ModelArgs, TextArgs};
use crate::outcome::{self, Outcome};
use crate::print;

/// A table shows so many characters of a term or a translation.
const EXCERPT: usize = 60;

/// Check translations against the termbase
#[derive(clap::Args)]
#[command(mut_arg("format", |arg| arg.help("How to print the findings [default: by the output's extension, else table]")))]
#[command(mut_arg("output", |arg| arg.help("Write to this file. One that ends in .xlsx or .csv is a sheet")))]
#[command(after_help = "\
The exit code is 3 if there are findings.

Examples:
  termbridge verify wind.tb manual.xlf po/fr.po
  termbridge verify wind.tb memory.tmx --from en --to fr --output findings.xlsx
  termbridge verify wind.tb po/*.po --no-model --ignore inconsistent --format jsonl")]
pub struct Args {
    /// The index
    index: PathBuf,
    /// XLIFF, sdlxliff, TMX, PO, MO, or two columns in TSV, CSV or xlsx; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The language of the source [default: as each file says]
    #[arg(long, value_name = "LANG", requires = "to")]
    from: Option<Lang>,
    /// The language of the translation [default: as each file says]
    #[arg(long, value_name = "LANG", requires = "from")]
    to: Option<Lang>,
    /// Leave out these findings: missing, forbidden, deprecated, translated or inconsistent
    #[arg(long, value_name = "KIND,...", value_delimiter = ',')]
    ignore: Vec<FindingKind>,
    /// Load no model, and so do not guess what the translator wrote in the place of a term
    #[arg(long, conflicts_with = "model")]
    no_model: bool,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    text: TextArgs,
    #[command(flatten)]
    model: ModelArgs,
}

pub fn run(args: Args) -> Outcome {
    let report = verify(args)?;
    report!(
        "Checked {} in {}, and skipped {}: {}",
        print::counted(report.terms, "term"),
        print::counted(report.segments - report.untranslated, "segment"),
        print::counted(report.untranslated, "untranslated segment"),
        print::counted(report.findings.len(), "finding")
    );
    if report.findings.is_empty() { Ok(()) } else { std::process::exit(3) }
}

/// Checks the files and writes the findings. The model is released when this returns.
fn verify(args: Args) -> Outcome<Verification> {
    let (snapshot, sheet) = (args.model.snapshot(&args.index)?, args.destination.sheet());
    let inputs = Vec::from_iter(args.files.iter().map(PathBuf::as_path));
    match sheet {
        Some(path) => Output::new(path).findings_sheet().check(&inputs, Some(&snapshot))?,
        None => args.destination.check(&args.files, Some(&args.index), false)?,
    }

    let verifier = snapshot.verifier().use_model(!args.no_model).progress(print::progress_bars());
    let verifier = args.ignore.into_iter().fold(verifier, Verifier::ignore);
    let languages = Vec::from_iter(args.from.iter().chain(&args.to));
    let inputs = args.files.iter().map(|path| args.text.input(path).languages(&languages));
    let report = verifier.verify_files(inputs)?;
    // Dropping the verifier takes its progress bar off the screen.
    drop(verifier);
    let written = match sheet {
        Some(path) => report.write_sheet(path).map_err(Into::into),
        None => args.destination.deliver(|out, format| write(out, &report.findings, format)),
    };
    // `verify | head` must still fail a job.
    match written {
        Err(error) if !outcome::is_broken_pipe(&*error) => Err(error),
        _ => Ok(report),
    }
}

fn write(out: &mut dyn Write, findings: &[Finding], format: Format) -> io::Result<()> {
    if findings.is_empty() {
        return Ok(());
    }
    let header = ["file", "segment", "line", "kind", "term", "expected", "found", "translation"];
    format.write(out, &header, findings, |finding| {
        let mut row = vec![
            finding.file.clone().unwrap_or_default(),
            finding.segment.to_string(),
            finding.kind.to_string(),
            finding.term.clone(),
            finding.expected.join(" | "),
            finding.found.clone().unwrap_or_default(),
        ];
        if format == Format::Table {
            row.insert(2, finding.line.map(|line| line.to_string()).unwrap_or_default());
            row.push(finding.target.clone());
            row[4..].iter_mut().for_each(shorten);
        } else {
            row.extend([finding.source.clone(), finding.target.clone()]);
        }
        row
    })
}

fn shorten(cell: &mut String) {
    if let Some((end, _)) = cell.char_indices().nth(EXCERPT) {
        cell.replace_range(end.., "…");
    }
}
