//! `termbridge demo`.

use std::io::Write;
use std::path::PathBuf;

use termbridge::{Index, Input, Server};

use super::samples::{self, GLOSSARY, UNPAIRED};
use crate::args::{ModelArgs, writer_options};
use crate::commands::serve;
use crate::outcome::Outcome;
use crate::print;

const SHOWN: [(&str, &str, &str); 4] = [
    ("A term of the glossary", "fr", "rotor blade"),
    ("A misspelt term", "de", "ofshore wind farm"),
    ("A forbidden term", "es", "windmill"),
    ("A phrase that is in no list", "fr", "protection against lightning strikes"),
];

/// Build the sample glossary with minilm, and show some lookups
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  termbridge demo\n  termbridge demo --serve\n  termbridge demo --samples ."
)]
pub struct Args {
    /// Serve the sample instead, to try the page. Changes to it are not kept
    #[arg(long, value_name = "HOST:PORT", num_args = 0..=1, default_missing_value = "127.0.0.1:7700")]
    serve: Option<String>,
    /// Only write the sample files that the docs use into this folder
    #[arg(long, value_name = "DIR", conflicts_with = "serve")]
    samples: Option<PathBuf>,
    #[command(flatten)]
    model: ModelArgs,
}

pub fn run(args: Args) -> Outcome {
    if let Some(folder) = &args.samples {
        return samples::write(folder);
    }
    let model = args.model.resolve("minilm")?;
    let unwritable =
        |cause| format!("cannot write a temporary file: {cause}; set TMPDIR to a writable folder");
    let folder = tempfile::tempdir().map_err(unwritable)?;
    let mut writer = writer_options().create(folder.path(), model.clone())?;
    let concepts =
        writer.import(Input::from_reader("sample.csv", GLOSSARY.1.as_bytes())?)?.concepts();
    if let Some(address) = args.serve {
        UNPAIRED.iter().try_for_each(|(lang, (_, terms))| writer.add_terms(lang, terms.lines()))?;
        writer.commit()?;
        drop(writer);
        report!("Open the address below in a browser, and press Ctrl-C here to stop.");
        let options = Server::options().listen(address).writable(true);
        return serve::until_stopped(options, Index::options().model(model).open(folder.path())?);
    }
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
    writeln!(out, "To look up and review in a browser:\n  termbridge demo --serve\n")?;
    writeln!(
        out,
        "Now with your own terms:\n  termbridge build my.tb glossary.csv\n  termbridge lookup my.tb --from en --to fr TERM"
    )?;
    Ok(out.flush()?)
}
