//! `termbridge model words`.

use std::path::PathBuf;

use termbridge::words::WordModel;
use termbridge::{Lang, Result};

use crate::args::language_and_file;

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  termbridge model words wind-add --vectors en=en.mapped.vec --vectors fr=fr.mapped.vec"
)]
pub struct Args {
    /// The model folder to write
    out: PathBuf,
    /// A language's mapped vectors
    #[arg(long, value_name = "LANG=FILE", value_parser = language_and_file, required = true)]
    vectors: Vec<(Lang, PathBuf)>,
    /// Its forms with their lemmas
    #[arg(long, value_name = "LANG=FILE", value_parser = language_and_file)]
    lemmas: Vec<(Lang, PathBuf)>,
    /// The fastText .bin that its vectors came from, for unseen words
    #[arg(long, value_name = "LANG=FILE", value_parser = language_and_file)]
    subwords: Vec<(Lang, PathBuf)>,
    /// Use a word's translation where there is one, from the first language to the second (CMWEP)
    #[arg(long, value_name = "FILE")]
    dictionary: Option<PathBuf>,
    /// Leave out articles and the like
    #[arg(long)]
    skip_stop_words: bool,
    /// A trained encoder to use instead of the sum
    #[arg(long, value_name = "FILE.onnx")]
    graph: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<()> {
    let mut model = WordModel::new().skip_stop_words(args.skip_stop_words);
    model = args.vectors.iter().fold(model, |model, (lang, file)| model.vectors(lang, file));
    model = args.lemmas.iter().fold(model, |model, (lang, file)| model.lemmas(lang, file));
    model = args.subwords.iter().fold(model, |model, (lang, file)| model.subwords(lang, file));
    model = match (args.dictionary, &args.vectors[..]) {
        (None, _) => model,
        (Some(file), [(from, _), (to, _), ..]) => model.dictionary(from, to, file),
        _ => {
            return Err(termbridge::Error::new(
                termbridge::ErrorKind::InvalidInput,
                "--dictionary needs the --vectors of both its languages",
            ));
        }
    };
    args.graph.into_iter().fold(model, WordModel::graph).write(&args.out)?;
    report!("Wrote {}", args.out.display());
    Ok(())
}
