//! `termbridge demo`.

use std::io::Write;

use termbridge::{Index, Input, Server};

use crate::args::{ModelArgs, writer_options};
use crate::commands::serve;
use crate::outcome::Outcome;
use crate::print;

const SAMPLE: &str = include_str!("../../../../../index/sample.csv");

const SHOWN: [(&str, &str, &str); 4] = [
    ("A term of the glossary", "fr", "rotor blade"),
    ("A misspelt term", "de", "ofshore wind farm"),
    ("A forbidden term", "es", "windmill"),
    ("A phrase that is in no list", "fr", "protection against lightning strikes"),
];

/// Model-written terms that the glossary lacks, so that the page has pairs to review.
const UNPAIRED: [(&str, &str); 2] = [
    ("en", include_str!("../../../../../index/sample-en.txt")),
    ("fr", include_str!("../../../../../index/sample-fr.txt")),
];

/// Build the sample glossary with minilm, and show some lookups
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  termbridge demo\n  termbridge demo --serve")]
pub struct Args {
    /// Serve the sample instead, to try the page. Changes to it are not kept
    #[arg(long, value_name = "HOST:PORT", num_args = 0..=1, default_missing_value = "127.0.0.1:7700")]
    serve: Option<String>,
    #[command(flatten)]
    model: ModelArgs,
}

pub fn run(args: Args) -> Outcome {
    let model = args.model.resolve("minilm")?;
    let unwritable =
        |cause| format!("cannot write a temporary file: {cause}; set TMPDIR to a writable folder");
    let folder = tempfile::tempdir().map_err(unwritable)?;
    let mut writer = writer_options().create(folder.path(), model.clone())?;
    let concepts = writer.import(Input::from_reader("sample.csv", SAMPLE.as_bytes())?)?.concepts();
    if let Some(address) = args.serve {
        UNPAIRED.iter().try_for_each(|(lang, terms)| writer.add_terms(lang, terms.lines()))?;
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
