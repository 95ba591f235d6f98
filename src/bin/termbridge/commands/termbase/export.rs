//! `termbridge export`.

use std::path::PathBuf;

use termbridge::{Index, Lang, Output};

use crate::outcome::Outcome;
use crate::print;

/// Write an index's concepts and decisions to a file
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  termbridge export wind.tb wind.tbx
  termbridge export wind.tb wind.xlsx --languages en,fr
  termbridge export wind.tb en-fr.tsv --format mt --languages en,fr")]
pub struct Args {
    /// The index
    index: PathBuf,
    /// It ends in .tbx, .xml, .ttl, .xlsx, .csv, .tsv, .tmx, .jsonl or .txt (synonyms), and perhaps .gz; - is
    /// standard output
    file: PathBuf,
    /// The format, where the extension does not say
    #[arg(long, ignore_case = true, value_parser = ["tbx", "tbx2", "multiterm", "skos", "xlsx", "csv", "tsv", "tmx", "jsonl", "mt", "synonyms", "synonyms-after-stop"])]
    format: Option<String>,
    /// The languages to write, in order [default: all]
    #[arg(long, value_name = "LANG,...", value_delimiter = ',')]
    languages: Vec<Lang>,
    /// Write the unreviewed terms of the lists too
    #[arg(long)]
    candidates: bool,
}

pub fn run(args: Args) -> Outcome {
    let mut output = Output::new(&args.file).languages(&args.languages).candidates(args.candidates);
    if let Some(format) = args.format {
        output = output.format(format);
    }
    let report = Index::open(&args.index)?.snapshot().export(output)?;
    let concepts = print::counted(report.concepts(), "concept");
    let lines = report
        .lines()
        .map_or(String::new(), |lines| format!("{}, from ", print::counted(lines, "line")));
    report!("{}: wrote {lines}{concepts}", args.file.display());
    if !report.dropped().is_empty() {
        report!("This format drops what TBX and JSON Lines would keep:");
        print::list(report.dropped(), ToString::to_string);
    }
    Ok(())
}
