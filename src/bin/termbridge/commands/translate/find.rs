//! `termbridge find`.

use std::path::PathBuf;

use termbridge::{Index, Lang, Pair, Status};

use crate::args::Format;
use crate::outcome::Outcome;
use crate::print;

/// Find stored terms in spite of typos, or by their start
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  termbridge find wind.tb --lang en anemomter
  termbridge find wind.tb --lang fr --prefix eol")]
pub struct Args {
    /// The index
    index: PathBuf,
    /// The language of the terms
    #[arg(long)]
    lang: Lang,
    /// What was typed
    text: String,
    /// Complete the text
    #[arg(long)]
    prefix: bool,
    /// The most terms
    #[arg(short, value_name = "N", default_value_t = Pair::DEFAULT_LIMIT)]
    k: usize,
    /// How to print them
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(Args { index, lang, text, prefix, k, format }: Args) -> Outcome {
    let snapshot = Index::open(index)?.snapshot();
    let terms = if prefix {
        snapshot.complete(lang, &text, k)
    } else {
        snapshot.search_terms(lang, &text, k)
    }?;
    Ok(format.write(print::stdout(), &[], &terms, |term| {
        let status = term.status().map_or("", Status::as_str);
        vec![term.text().into(), term.lang().to_string(), status.into()]
    })?)
}
