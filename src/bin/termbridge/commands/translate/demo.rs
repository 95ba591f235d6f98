//! `termbridge demo`.

use std::io::Write;

use termbridge::{Input, Writer};

use crate::args::ModelArgs;
use crate::outcome::Outcome;
use crate::print;

const SAMPLE: &str = include_str!("../../../../../index/sample.csv");

const SHOWN: [(&str, &str, &str); 4] = [
    ("A term of the glossary", "fr", "rotor blade"),
    ("A misspelt term", "de", "ofshore wind farm"),
    ("A forbidden term", "es", "windmill"),
    ("A phrase that is in no list", "fr", "protection against lightning strikes"),
];

/// Build the sample glossary with minilm, and show some lookups
#[derive(clap::Args)]
#[command(after_help = "Example:\n  termbridge demo")]
pub struct Args {
    #[command(flatten)]
    model: ModelArgs,
}

pub fn run(args: Args) -> Outcome {
    let model = args.model.resolve("minilm")?;
    let unwritable =
        |cause| format!("cannot write a temporary file: {cause}; set TMPDIR to a writable folder");
    let folder = tempfile::tempdir().map_err(unwritable)?;
    let mut writer =
        Writer::options().progress(print::progress_bars()).create(folder.path(), model)?;
    let concepts = writer.import(Input::from_reader("sample.csv", SAMPLE.as_bytes())?)?.concepts();
    writer.commit()?;

    let snapshot = writer.snapshot();
    let mut out = print::stdout();
    writeln!(
        out,
        "Indexed a model-written glossary of {concepts} wind-energy concepts in en, fr, de and es.\n"
    )?;
    for (title, to, query) in SHOWN {
        let pair = snapshot.pair("en", to)?.limit(3);
        write!(out, "{title}, en to {to}: ")?;
        print::answer::write_table(&mut out, &pair, &pair.lookup(query)?)?;
    }
    writeln!(
        out,
        "Now with your own terms:\n  termbridge build my.tb glossary.csv\n  termbridge lookup my.tb --from en --to fr TERM"
    )?;
    Ok(out.flush()?)
}
