//! `termbridge shard`.

use std::path::PathBuf;

use termbridge::{Lang, Shard};

use crate::Outcome;
use crate::console::progress_bars;
use crate::inputs::{self, TextArgs};
use crate::model::ModelArgs;
use crate::output::counted;

/// Encode a term list, for `build --shard` on another machine
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  termbridge shard --lang fr french-0.txt --output fr-0.npy --device cuda
  termbridge build big.tb --shard en-*.npy fr-*.npy")]
pub struct Args {
    /// The language of the terms
    #[arg(long, value_name = "LANG")]
    lang: Lang,
    /// The terms, one a line; - is standard input
    file: PathBuf,
    /// The .npy or .safetensors file to write. The terms go beside it, in FILE.json
    #[arg(long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    text: TextArgs,
    #[command(flatten)]
    model: ModelArgs,
}

pub fn run(Args { lang, file, output, text, model }: Args, offline: bool) -> Outcome {
    let (terms, model) = (text.input(&file).queries()?, model.resolve("labse", offline)?);
    let report = Shard::write(&output, &model, lang, terms, progress_bars())?;
    inputs::warn(&report);
    eprintln!("Wrote {} to {}", counted(report.encoded(), "term"), output.display());
    Ok(())
}
