//! `termbridge extract`.

use std::path::PathBuf;

use termbridge::Lang;
use termbridge::corpus::ExtractedTerm;

use crate::args::{Destination, Format, MinerArgs};
use crate::outcome::Outcome;
use crate::print;

/// Find the terms of documents, best first
#[derive(clap::Args)]
#[command(mut_arg("format", |format| format.help("How to print the terms [default: by the output's extension, else table]")))]
#[command(mut_arg("output", |output| output.help("Write to this file")))]
#[command(after_help = "\
Examples:
  termbridge extract --lang en reports/ --limit 200
  termbridge extract --lang fr memory.tmx --multi-word --format jsonl")]
pub struct Args {
    /// The language of the texts
    #[arg(long)]
    lang: Lang,
    /// Files or folders of text, Markdown, HTML, XML, DOCX, PDF or memories; - is standard input
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Give each variant a line of its own
    #[arg(long)]
    variants: bool,
    /// A termbase whose terms are marked, and whose forbidden ones are left out
    #[arg(long)]
    index: Option<PathBuf>,
    #[command(flatten)]
    miner: MinerArgs,
    #[command(flatten)]
    destination: Destination,
}

pub fn run(args: Args) -> Outcome {
    args.destination.check(&args.paths, args.index.as_deref(), false)?;
    let inputs = args.miner.inputs(&args.paths)?;
    let found = args.miner.miner(args.index.as_deref())?.extract(&args.lang, inputs)?;
    print::skipped(&found.skipped);
    let mut terms = found.items;
    if args.variants {
        terms = terms.iter().flat_map(each_variant).collect();
    }
    let header = ["term", "score", "frequency", "termbase", "variants", "example"];
    args.destination
        .deliver(|out, format| format.write(out, &header, &terms, |term| cells(term, format)))
}

fn each_variant(term: &ExtractedTerm) -> impl Iterator<Item = ExtractedTerm> {
    term.variants.iter().map(|variant| {
        let mut own = term.clone();
        (own.text, own.frequency) = (variant.text.clone(), variant.frequency);
        own
    })
}

fn cells(term: &ExtractedTerm, format: Format) -> Vec<String> {
    let mut cells =
        vec![term.text.clone(), format!("{:.4}", term.score), term.frequency.to_string()];
    if format == Format::Table {
        let spellings = term.variants.iter().map(|variant| &*variant.text);
        let others = Vec::from_iter(spellings.filter(|&text| text != term.text).take(3));
        let mark = if term.approved { "approved" } else { "" };
        cells.extend([mark.to_owned(), others.join(", "), term.example.clone()]);
    }
    cells
}
