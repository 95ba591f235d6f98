//! `termbridge model words`.

use std::path::PathBuf;

use termbridge::Lang;
use termbridge::words::WordModel;

use crate::args::language_and_file;
use crate::outcome::Outcome;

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
    /// A language's forms, with their lemmas
    #[arg(long, value_name = "LANG=FILE", value_parser = language_and_file)]
    lemmas: Vec<(Lang, PathBuf)>,
    /// The fastText .bin that a language's vectors came from, for unseen words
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

pub fn run(args: Args) -> Outcome {
    let mut model = WordModel::new().skip_stop_words(args.skip_stop_words);
    model = args.vectors.iter().fold(model, |model, (lang, file)| model.vectors(lang, file));
    model = args.lemmas.iter().fold(model, |model, (lang, file)| model.lemmas(lang, file));
    model = args.subwords.iter().fold(model, |model, (lang, file)| model.subwords(lang, file));
    if let Some(file) = args.dictionary {
        let [(from, _), (to, _), ..] = &args.vectors[..] else {
            return Err("--dictionary needs the --vectors of both its languages".into());
        };
        model = model.dictionary(from, to, file);
    }
    if let Some(file) = args.graph {
        model = model.graph(file);
    }
    model.write(&args.out)?;
    report!("Wrote {}", args.out.display());
    Ok(())
}
