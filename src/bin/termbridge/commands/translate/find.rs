//! `termbridge find`.

use std::io::Write;
use std::path::PathBuf;

use termbridge::{Index, Lang, Term};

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
    #[arg(short, value_name = "N", default_value_t = 10)]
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
    let cells = |term: &Term| {
        [term.text(), term.lang().as_str(), term.status().map_or("", |status| status.as_str())]
            .map(String::from)
            .to_vec()
    };
    let mut out = print::stdout();
    match format {
        Format::Table => {
            print::write_table(&mut out, &[], &terms.iter().map(cells).collect::<Vec<_>>())?
        }
        Format::Tsv => {
            terms.iter().try_for_each(|term| print::write_tsv(&mut out, &cells(term)))?
        }
        Format::Jsonl => terms.iter().try_for_each(|term| print::write_json(&mut out, term))?,
    }
    Ok(out.flush()?)
}
