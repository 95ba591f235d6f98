//! `termbridge expand`.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use termbridge::{Alternative, ExpandOptions, Expander, Expansion, Span};

use crate::inputs::TextArgs;
use crate::open::{PairArgs, probability};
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
    #[command(flatten)]
    options: ExpandArgs,
    /// How to print it
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// A field for OpenSearch to search [default: the index's own]
    #[arg(long, value_name = "NAME")]
    field: Vec<String>,
    /// The most clauses in the request for OpenSearch [default: 960]
    #[arg(long, value_name = "N")]
    max_clauses: Option<usize>,
}

// No doc comment: clap would make it the description of each command that flattens this.
#[derive(clap::Args)]
pub struct ExpandArgs {
    /// Require every word but the stop words
    #[arg(long)]
    all_words: bool,
    /// Run the model on the whole query even if its words are stored, as `search` does
    #[arg(long)]
    context: bool,
    /// Leave out the alternatives that weigh less
    #[arg(long, value_name = "W", value_parser = probability, default_value_t = 0.0)]
    min_weight: f32,
    /// Keep only so many alternatives for each span
    #[arg(long, value_name = "N")]
    max_alternatives: Option<NonZeroUsize>,
    /// Use only approved translations and the query's own words
    #[arg(long)]
    approved_only: bool,
    /// A word or a name that is not to be translated
    #[arg(long, value_name = "WORD")]
    keep: Vec<String>,
}

impl ExpandArgs {
    pub fn options(self) -> ExpandOptions {
        let options = ExpandOptions::default()
            .all_words(self.all_words)
            .context(self.context)
            .min_weight(self.min_weight)
            .approved_only(self.approved_only)
            .keep(self.keep);
        self.max_alternatives
            .map(usize::from)
            .into_iter()
            .fold(options, ExpandOptions::max_alternatives)
    }
}

pub fn run(args: Args, offline: bool) -> Outcome {
    let expander =
        Expander::new(args.pair.open_quietly(offline)?.0).options(args.options.options());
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
            Format::Opensearch => {
                let within = |clauses| expansion.to_opensearch_within(&args.field, clauses);
                let body =
                    args.max_clauses.map_or_else(|| expansion.to_opensearch(&args.field), within);
                writeln!(out, "{body}")?;
            }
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
    if !expansion.untranslated.is_empty() {
        eprintln!("note: the documents have these words as they are, and those that do come first");
    }
    output::write_table(out, &["span", "alternative", "weight", "basis"], &rows)
}
