//! `termbridge show`.

use std::path::PathBuf;

use termbridge::{Index, Lang};

use crate::outcome::Outcome;
use crate::print;

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum ConceptFormat {
    /// Aligned columns, for people
    #[default]
    Table,
    /// One JSON object on each line
    Jsonl,
}

/// Print the concepts that have a term, or one concept by its id
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  termbridge show wind.tb --lang en hub
  termbridge show wind.tb --id W012 --format jsonl")]
pub struct Args {
    /// The index
    index: PathBuf,
    /// The language of the term
    #[arg(long, required_unless_present = "id")]
    lang: Option<Lang>,
    /// The term
    #[arg(required_unless_present = "id")]
    term: Option<String>,
    /// The id of a concept
    #[arg(long, conflicts_with_all = ["lang", "term"])]
    id: Option<String>,
    /// How to print them
    #[arg(long, value_enum, default_value_t)]
    format: ConceptFormat,
}

pub fn run(Args { index, lang, term, id, format }: Args) -> Outcome {
    let snapshot = Index::open(index)?.snapshot();
    let concepts = match lang.zip(term) {
        Some((lang, term)) => snapshot.concepts_with_term(lang, &term)?,
        None => snapshot.concepts_with_id(&id.unwrap_or_default())?,
    };
    if concepts.is_empty() {
        report!("No concept found");
    }
    match format {
        ConceptFormat::Table => print::concept::table(&concepts, &snapshot),
        ConceptFormat::Jsonl => {
            let unique = concepts.into_iter().map(|concept| snapshot.with_unique_id(concept));
            print::json(&unique.collect::<Result<Vec<_>, _>>()?)
        }
    }
}
