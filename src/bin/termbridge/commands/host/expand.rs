//! `termbridge expand`.

use std::io::{self, Write};

use termbridge::{Alternative, ExpandOptions, Expander, Expansion, Span};

use crate::args::{PairArgs, QueryArgs};
use crate::outcome::Outcome;
use crate::print;

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum ExpansionFormat {
    /// Aligned columns, for people
    #[default]
    Table,
    /// One JSON object for each query
    Jsonl,
    /// The body of a search request, for OpenSearch or Elasticsearch
    Opensearch,
    /// A query string for Solr, for query_string in Elasticsearch, or for tantivy's own parser
    Lucene,
    /// The text for PostgreSQL's to_tsquery
    Tsquery,
    /// The text for MATCH in SQLite's FTS5
    Fts5,
}

/// Turn a search query into a weighted query in another language
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  termbridge expand wind.tb --from en --to fr 'blade pitch control'
  termbridge expand wind.tb --from en --to fr 'yaw -offshore' --format opensearch --field title^2 --field body
  termbridge expand wind.tb --from en --to fr 'yaw -offshore' --format tsquery")]
pub struct Args {
    #[command(flatten)]
    pair: PairArgs,
    /// It may have "phrases", +required and -excluded words
    #[arg(required_unless_present = "input")]
    query: Option<String>,
    #[command(flatten)]
    queries: QueryArgs,
    #[command(flatten)]
    options: ExpandOptions,
    /// How to print it
    #[arg(long, value_enum, default_value_t)]
    format: ExpansionFormat,
    /// A field for OpenSearch to search, such as title^2 or a nested parts[].name [default: the index's own]
    #[arg(long, value_name = "NAME")]
    field: Vec<String>,
    /// The most clauses in the request for OpenSearch [default: 960]
    #[arg(long, value_name = "N")]
    max_clauses: Option<usize>,
}

pub fn run(args: Args) -> Outcome {
    let expander = Expander::new(args.pair.open_for_search()?).options(args.options);
    args.queries.answer(Vec::from_iter(args.query), |queries, mut out| {
        for query in queries {
            let expansion = expander.expand(query)?;
            print::shortfalls(&expansion);
            match args.format {
                ExpansionFormat::Table => write_table(&mut out, &expansion)?,
                ExpansionFormat::Jsonl => print::write_json(&mut out, &expansion)?,
                ExpansionFormat::Lucene => writeln!(out, "{}", expansion.to_lucene())?,
                ExpansionFormat::Tsquery => writeln!(out, "{}", expansion.to_tsquery())?,
                ExpansionFormat::Fts5 => writeln!(out, "{}", expansion.to_fts5())?,
                ExpansionFormat::Opensearch => {
                    let within = |clauses| expansion.to_opensearch_within(&args.field, clauses);
                    let whole = || expansion.to_opensearch(&args.field);
                    writeln!(out, "{}", args.max_clauses.map_or_else(whole, within))?;
                }
            }
        }
        Ok(())
    })
}

fn write_table(out: &mut impl Write, expansion: &Expansion) -> io::Result<()> {
    let mut rows = Vec::new();
    for Span { text, excluded, alternatives, opposites, .. } in &expansion.spans {
        let mut span = format!("{}{text}", if *excluded { "-" } else { "" });
        for Alternative { text, weight, basis, .. } in alternatives {
            let basis = format!("{basis:?}").to_lowercase();
            rows.push(vec![std::mem::take(&mut span), text.clone(), format!("{weight:.2}"), basis]);
        }
        for Alternative { text, weight, .. } in opposites {
            rows.push(vec![
                String::new(),
                text.clone(),
                format!("{weight:.2}"),
                "opposite".to_owned(),
            ]);
        }
    }
    if !expansion.untranslated.is_empty() {
        report!("note: the documents have these words as they are, and those that do come first");
    }
    print::write_table(out, &["span", "alternative", "weight", "basis"], &rows)
}
