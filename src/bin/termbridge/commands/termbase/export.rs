//! `termbridge export`.

use std::path::PathBuf;

use termbridge::{Index, Lang, Output};

use crate::outcome::Outcome;
use crate::print;

/// Write the termbase to a file
///
/// JSON Lines is the backup, and holds the decisions and the history too.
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
    /// Write the internal record too: reviewers' names, their comments and, in TBX, the decisions
    #[arg(long)]
    reviews: bool,
}

pub fn run(args: Args) -> Outcome {
    let mut output = Output::new(&args.file)
        .languages(&args.languages)
        .candidates(args.candidates)
        .reviews(args.reviews);
    if let Some(format) = args.format {
        output = output.format(format);
    }
    let report = Index::open(&args.index)?.snapshot().export(output)?;
    let concepts = print::counted(report.concepts(), "concept");
    let lines = report
        .lines()
        .map_or(String::new(), |lines| format!("{}, from ", print::counted(lines, "line")));
    report!("{}: wrote {lines}{concepts}", args.file.display());
    if report.left_out() > 0 {
        let decisions = print::counted(report.left_out(), "decision");
        report!(
            "Left out the record of {decisions}, with any names and comments; --reviews adds it"
        );
    }
    if !report.dropped().is_empty() {
        report!("This format drops what JSON Lines would keep:");
        print::list(report.dropped(), ToString::to_string);
    }
    Ok(())
}
