//! `termbridge demo`.

use std::io::Write;

use termbridge::{Index, Writer};

use crate::console::progress_bars;
use crate::model::ModelArgs;
use crate::{Outcome, lookup, output};

const SAMPLE: &str = include_str!("../../../index/sample.csv");

const SHOWN: [(&str, &str, &str); 4] = [
    ("A term of the glossary", "fr", "rotor blade"),
    ("A misspelt term", "de", "ofshore wind farm"),
    ("A forbidden term", "es", "windmill"),
    ("A phrase that is in no list", "fr", "protection against lightning strikes"),
];

/// Build the sample glossary with minilm, and show some lookups
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    model: ModelArgs,
}

pub fn run(args: Args, offline: bool) -> Outcome {
    let model = args.model.resolve("minilm", offline)?;
    let unwritable =
        |cause| format!("cannot write a temporary file: {cause}; set TMPDIR to a writable folder");
    let folder = tempfile::tempdir().map_err(unwritable)?;
    let (glossary, path) = (folder.path().join("sample.csv"), folder.path().join("wind.tb"));
    std::fs::write(&glossary, SAMPLE).map_err(unwritable)?;

    let mut writer = Writer::options().progress(progress_bars()).create(&path, model.clone())?;
    let concepts = writer.import(&glossary)?.concepts();
    writer.commit()?;

    let snapshot = Index::options().model(model).open(&path)?.snapshot();
    let mut out = output::stdout();
    writeln!(
        out,
        "Indexed a model-written glossary of {concepts} wind-energy concepts in en, fr, de and es.\n"
    )?;
    for (title, to, query) in SHOWN {
        let pair = snapshot.pair("en", to)?.limit(3);
        write!(out, "{title}, en to {to}: ")?;
        lookup::write_table(&mut out, &pair, query, &pair.lookup(query)?)?;
    }
    writeln!(
        out,
        "Now with your own terms:\n  termbridge build my.tb glossary.csv\n  termbridge lookup my.tb --from en --to fr TERM"
    )?;
    Ok(out.flush()?)
}
