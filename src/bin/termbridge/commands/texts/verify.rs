//! `termbridge verify`.

use std::io::{self, Write};
use std::path::PathBuf;

use termbridge::{FindingKind, Input, Lang, Output, Verification, Verifier};

use crate::args::{Destination, Format, ModelArgs, TextArgs};
use crate::outcome::{self, Outcome};
use crate::print;

/// A table shows so many characters of a term or a translation.
const EXCERPT: usize = 60;

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum FindingsFormat {
    /// Aligned columns, for people
    #[default]
    Table,
    /// Tab-separated, with no header
    Tsv,
    /// One JSON object a line
    Jsonl,
    /// A SARIF log, for code scanning and editors
    Sarif,
    /// Annotations for GitHub Actions
    Github,
}

/// Check translations against the termbase, and against each other
#[derive(clap::Args)]
#[command(mut_arg("format", |arg| arg.help("How to print the findings [default: by the output's extension, else table]")))]
#[command(mut_arg("output", |arg| arg.help("Write to this file. One that ends in .xlsx or .csv is a sheet")))]
#[command(after_help = "\
The exit code is 3 if there are findings.

Examples:
  termbridge verify wind.tb manual.xlf po/fr.po
  termbridge verify wind.tb memory.tmx --from en --to fr --output findings.xlsx
  termbridge verify wind.tb --source-file locales/en.json locales/de.json
  termbridge verify wind.tb po/*.po --no-model --baseline accepted.jsonl --format github
  termbridge verify --consistency po/fr.po")]
pub struct Args {
    /// The index. With --consistency it may be left out
    index: PathBuf,
    /// XLIFF, sdlxliff, TMX, PO, MO, Qt's .ts, .xcstrings, or two columns in TSV, CSV or xlsx; - is
    /// standard input. With --source-file: JSON, ARB, Android's XML or .properties
    #[arg(value_name = "FILE", required_unless_present = "consistency")]
    files: Vec<PathBuf>,
    /// The file that has the source texts, under the same keys as each FILE
    #[arg(long, value_name = "FILE")]
    source_file: Option<PathBuf>,
    /// The language of the source [default: as each file or its path says]
    #[arg(long, value_name = "LANG", requires = "to")]
    from: Option<Lang>,
    /// The language of the translation [default: as each file or its path says]
    #[arg(long, value_name = "LANG")]
    to: Option<Lang>,
    /// Also find the terms that the files translate in several ways
    #[arg(long)]
    consistency: bool,
    /// Leave out the findings that this file accepts
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Accept today's findings: write them to the baseline, and exit with 0
    #[arg(long, requires = "baseline")]
    update_baseline: bool,
    /// Leave out these findings: missing, forbidden, deprecated, translated, inconsistent or varies
    #[arg(long, value_name = "KIND,...", value_delimiter = ',')]
    ignore: Vec<FindingKind>,
    /// Load no model, and so do not guess what the translator wrote in the place of a term
    #[arg(long, conflicts_with = "model")]
    no_model: bool,
    #[command(flatten)]
    destination: Destination<FindingsFormat>,
    #[command(flatten)]
    text: TextArgs,
    #[command(flatten)]
    model: ModelArgs,
}

pub fn run(args: Args) -> Outcome {
    let report = verify(args)?;
    let waived = (report.waived > 0).then(|| format!(" and {} waived", report.waived));
    let noun = if report.accepted > 0 { "new finding" } else { "finding" };
    report!(
        "Checked {} in {}, and skipped {}{}: {}",
        print::counted(report.terms, "term"),
        print::counted(report.segments - report.untranslated - report.waived, "segment"),
        print::counted(report.untranslated, "untranslated segment"),
        waived.unwrap_or_default(),
        print::counted(report.findings.len(), noun)
    );
    if report.accepted > 0 {
        report!("The baseline accepts {}", print::counted(report.accepted, "finding"));
    }
    if report.lapsed > 0 {
        let lines = print::counted(report.lapsed, "line");
        report!("--update-baseline would drop {lines} of the baseline, with no finding any more");
    }
    if report.findings.is_empty() { Ok(()) } else { std::process::exit(3) }
}

/// Checks the files and writes the findings. The model is released when this returns.
fn verify(mut args: Args) -> Outcome<Verification> {
    // An index is a folder, so anything else in its place is the first of the files.
    let has_index = !args.consistency || !(args.index.is_file() || args.index == *"-");
    if !has_index {
        args.files.insert(0, args.index.clone());
    } else if args.files.is_empty() {
        return Err(format!("there is no file {}; name one to check", args.index.display()).into());
    }
    let snapshot = has_index.then(|| args.model.snapshot(&args.index)).transpose()?;
    let sheet = args.destination.sheet();
    let read = Vec::from_iter(args.files.iter().chain(&args.source_file).chain(&args.baseline));
    match sheet {
        Some(path) => {
            let read = Vec::from_iter(read.into_iter().map(PathBuf::as_path));
            Output::new(path).findings_sheet().check(&read, snapshot.as_ref())?
        }
        None => args.destination.check(read, has_index.then_some(&args.index), false)?,
    }

    let verifier = snapshot.map_or_else(Verifier::without_termbase, |own| own.verifier());
    let verifier = verifier.consistency(args.consistency).use_model(!args.no_model);
    let verifier = args.ignore.into_iter().fold(verifier, Verifier::ignore);
    let verifier = match args.baseline {
        Some(path) if args.update_baseline => verifier.update_baseline(path),
        Some(path) if !path.exists() => {
            let path = path.display();
            return Err(
                format!("there is no baseline {path}; make it with --update-baseline").into()
            );
        }
        Some(path) => verifier.baseline(path),
        None => verifier,
    };
    let verifier = verifier.progress(print::progress_bars());
    let languages = Vec::from_iter(args.from.iter().chain(&args.to));
    let input = |path: &PathBuf| {
        let input = args.text.input(path).languages(&languages);
        args.source_file.iter().map(|own| args.text.input(own)).fold(input, Input::translation_of)
    };
    // `locales/*.json` has the source file too.
    let translations = args.files.iter().filter(|&path| Some(path) != args.source_file.as_ref());
    let inputs = Vec::from_iter(translations.map(input));
    if inputs.is_empty() {
        return Err("the only file is the source file; name its translations too".into());
    }
    let report = verifier.verify_files(inputs)?;
    // Dropping the verifier takes its progress bar off the screen.
    drop(verifier);
    let written = match sheet {
        Some(path) => report.write_sheet(path).map_err(Into::into),
        None => args.destination.deliver(|out, format| write(out, &report, format)),
    };
    // `verify | head` must still fail a job.
    match written {
        Err(error) if !outcome::is_broken_pipe(&*error) => Err(error),
        _ => Ok(report),
    }
}

fn write(out: &mut dyn Write, report: &Verification, format: FindingsFormat) -> io::Result<()> {
    let format = match format {
        FindingsFormat::Sarif => return report.write_sarif(out),
        FindingsFormat::Github => return report.write_annotations(out),
        _ if report.findings.is_empty() => return Ok(()),
        FindingsFormat::Table => Format::Table,
        FindingsFormat::Tsv => Format::Tsv,
        FindingsFormat::Jsonl => Format::Jsonl,
    };
    let header = ["file", "segment", "line", "kind", "term", "expected", "found", "translation"];
    format.write(out, &header, &report.findings, |finding| {
        let [expected, found] = finding.cells();
        let mut row = vec![
            finding.file.clone().unwrap_or_default(),
            finding.segment.to_string(),
            finding.kind.to_string(),
            finding.term.clone(),
            expected,
            found,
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
