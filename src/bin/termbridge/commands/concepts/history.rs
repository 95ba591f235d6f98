//! `termbridge history`.

use std::io::Write;
use std::path::PathBuf;

use termbridge::Index;

use super::show::ConceptFormat;
use crate::outcome::Outcome;
use crate::print;

/// List the changes to the concepts and decisions, newest first
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  termbridge history wind.tb --limit 10
  termbridge history wind.tb --id W012 --format jsonl")]
pub struct Args {
    /// The index
    index: PathBuf,
    /// List only the changes to this concept, which may have been removed
    #[arg(long)]
    id: Option<String>,
    /// The most changes to list [default: all]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// How to print them. A table shows the start of a large change, and JSON all of it
    #[arg(long, value_enum, default_value_t)]
    format: ConceptFormat,
}

pub fn run(Args { index, id, limit, format }: Args) -> Outcome {
    let snapshot = Index::open(index)?.snapshot();
    let history = match id {
        Some(id) => snapshot.history().of_concept(&id)?,
        None => snapshot.history(),
    };
    let (limit, mut out) = (limit.unwrap_or(usize::MAX), print::stdout());
    match format {
        ConceptFormat::Table => {
            let mut entries =
                history.most_records(print::history::MOST_RECORDS).take(limit).peekable();
            if entries.peek().is_none() {
                report!("No change is on record");
            }
            entries.try_for_each(|entry| print::history::write(&mut out, &entry?))?;
        }
        ConceptFormat::Jsonl => {
            for entry in history.take(limit) {
                print::write_json(&mut out, &entry?)?;
            }
        }
    }
    Ok(out.flush()?)
}
