//! `termbridge vectors`.

use std::path::PathBuf;

use termbridge::words::WordVectors;

use crate::args::{TextArgs, check_output};
use crate::outcome::Outcome;
use crate::print;

/// Convert word vectors to .vec, or concatenate two sets
#[derive(clap::Args)]
#[command(after_help = "Example:\n  termbridge vectors domain.vec general.bin --output both.vec")]
pub struct Args {
    /// .vec or word2vec text, perhaps gzipped, or a fastText .bin. Its words are the output's
    first: PathBuf,
    /// Vectors to put after the first's
    second: Option<PathBuf>,
    /// The file to write; .gz packs it
    #[arg(long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    text: TextArgs,
}

pub fn run(Args { first, second, output, text }: Args) -> Outcome {
    check_output(&output, second.iter().chain([&first]), None, false)?;
    let mut vectors = WordVectors::read(text.input(&first))?;
    if let Some(second) = second {
        let lacking = vectors.concatenate(text.input(&second))?;
        let all = print::counted(vectors.words().len(), "word");
        report!("{} lacks {lacking} of {all}", second.display());
    }
    Ok(vectors.write(output)?)
}
