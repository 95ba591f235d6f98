//! `termbridge expand`.

use std::io::{self, Write};
use std::path::PathBuf;

use termbridge::{Alternative, Expander, Expansion, Span};

use crate::inputs::TextArgs;
use crate::open::PairArgs;
use crate::{Outcome, output};

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    /// Aligned columns, for people
    #[default]
    Table,
    /// One JSON object for each query
    Jsonl,
    /// The body of a search request, for OpenSearch or Elasticsearch
    Opensearch,
}

/// Turn a search query into a weighted query in another language
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  termbridge expand wind.tb --from en --to fr 'blade pitch control'
  termbridge expand wind.tb --from en --to fr 'yaw -offshore' --format opensearch --field title^2 --field body")]
pub struct Args {
    #[command(flatten)]
    pair: PairArgs,
    /// It may have "phrases", +required and -excluded words
    #[arg(required_unless_present = "input")]
    query: Option<String>,
    /// A file of queries, one a line; - is standard input
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    #[command(flatten)]
    text: TextArgs,
    /// Require every word but the stop words
    #[arg(long)]
    all_words: bool,
    /// How to print it
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// A field for OpenSearch to search [default: the index's own]
    #[arg(long, value_name = "NAME")]
    field: Vec<String>,
}

pub fn run(args: Args, offline: bool) -> Outcome {
    let expander = Expander::new(args.pair.open_quietly(offline)?.0).all_words(args.all_words);
    let mut queries = Vec::from_iter(args.query);
    if let Some(path) = &args.input {
        queries.extend(args.text.input(path).queries()?);
    }
    let mut out = output::stdout();
    for query in &queries {
        let expansion = expander.expand(query)?;
        match args.format {
            Format::Table => write_table(&mut out, &expansion)?,
            Format::Jsonl => output::write_json(&mut out, &Line { query, expansion })?,
            Format::Opensearch => writeln!(out, "{}", expansion.to_opensearch(&args.field))?,
        }
    }
    Ok(out.flush()?)
}

#[derive(serde::Serialize)]
struct Line<'a> {
    query: &'a str,
    #[serde(flatten)]
    expansion: Expansion,
}

fn write_table(out: &mut impl Write, expansion: &Expansion) -> io::Result<()> {
    let mut rows = Vec::new();
    for Span { text, excluded, alternatives, .. } in &expansion.spans {
        let mut span = format!("{}{text}", if *excluded { "-" } else { "" });
        for Alternative { text, weight, basis, .. } in alternatives {
            let basis = format!("{basis:?}").to_lowercase();
            rows.push(vec![std::mem::take(&mut span), text.clone(), format!("{weight:.2}"), basis]);
        }
    }
    output::write_table(out, &["span", "alternative", "weight", "basis"], &rows)
}
