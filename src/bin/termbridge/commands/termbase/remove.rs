//! `termbridge remove`.

use std::path::PathBuf;

use termbridge::Lang;

use crate::args::{ModelArgs, TextArgs};
use crate::outcome::Outcome;
use crate::print;

/// Take terms out of an index's lists and concepts
#[derive(clap::Args)]
#[command(after_help = "Example:\n  termbridge remove wind.tb --lang fr 'moulin à vent'")]
pub struct Args {
    /// The index
    index: PathBuf,
    /// The language of the terms
    #[arg(long)]
    lang: Lang,
    /// The terms, in their stored letter case
    #[arg(value_name = "TERM", required_unless_present = "input")]
    terms: Vec<String>,
    /// A file of terms, one a line; - is standard input
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    #[command(flatten)]
    text: TextArgs,
    #[command(flatten)]
    model: ModelArgs,
}

pub fn run(mut args: Args) -> Outcome {
    if let Some(path) = &args.input {
        args.terms.extend(args.text.input(path).queries()?);
    }
    let mut writer = args.model.writer_options(&args.index)?.open(&args.index)?;
    let absent = writer.remove_terms(&args.lang, &args.terms)?;
    writer.commit()?;
    eprintln!("Removed {}", print::counted(args.terms.len() - absent.len(), "term"));
    if !absent.is_empty() {
        eprintln!("Not found in {}, where letter case counts:", args.lang);
        print::list(&absent, ToString::to_string);
    }
    print::summarise("Now in", &args.index)
}
