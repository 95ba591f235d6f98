//! `termbridge remove`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use termbridge::Lang;

use crate::args::{ChangeArgs, ModelArgs, TextArgs};
use crate::outcome::Outcome;
use crate::print;

/// Take terms, whole concepts or background out of an index
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  termbridge remove wind.tb --lang fr 'moulin à vent'
  termbridge remove wind.tb --id W012 W013")]
pub struct Args {
    /// The index
    index: PathBuf,
    /// The language of the terms
    #[arg(long, required_unless_present_any = ["id", "background"])]
    lang: Option<Lang>,
    /// Concepts to remove, by the ids that `show` prints
    #[arg(long, value_name = "ID", num_args = 1.., conflicts_with_all = ["lang", "terms", "input"])]
    id: Vec<String>,
    /// Background to remove, by the names that `info` prints
    #[arg(long, value_name = "NAME", num_args = 1.., conflicts_with_all = ["lang", "terms", "input", "id"])]
    background: Vec<String>,
    /// The terms, in their stored letter case
    #[arg(value_name = "TERM", required_unless_present_any = ["input", "id", "background"])]
    terms: Vec<String>,
    /// A file of terms, one a line; - is standard input
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    #[command(flatten)]
    text: TextArgs,
    #[command(flatten)]
    change: ChangeArgs,
    #[command(flatten)]
    model: ModelArgs,
}

pub fn run(mut args: Args) -> Outcome {
    if let Some(path) = &args.input {
        args.terms.extend(args.text.input(path).queries()?);
    }
    let mut writer = args.change.open(&args.index, &args.model)?;
    if !args.background.is_empty() {
        args.background.iter().try_for_each(|name| writer.remove_background(name))?;
        writer.commit()?;
        report!("Removed the background {}", args.background.join(", "));
        return Ok(());
    }
    let Some(lang) = &args.lang else {
        let ids = BTreeSet::from_iter(&args.id);
        writer.as_one_change(|writer| {
            ids.iter().try_for_each(|id| writer.remove_by_id(id).map(drop))
        })?;
        writer.commit()?;
        report!("Removed {}", print::counted(ids.len(), "concept"));
        return print::summarise("Now in", &args.index);
    };
    let absent = writer.remove_terms(lang, &args.terms)?;
    writer.commit()?;
    report!("Removed {}", print::counted(args.terms.len() - absent.len(), "term"));
    if !absent.is_empty() {
        report!("Not found in {lang}, where letter case counts:");
        print::list(&absent, ToString::to_string);
    }
    print::summarise("Now in", &args.index)
}
