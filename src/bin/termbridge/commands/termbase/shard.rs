//! `termbridge shard`.

use std::path::PathBuf;

use termbridge::{Lang, Shard};

use crate::args::{ModelArgs, TextArgs, check_output};
use crate::outcome::Outcome;
use crate::print;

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

pub fn run(Args { lang, file, output, text, model }: Args) -> Outcome {
    for path in [output.clone(), output.with_added_extension("json")] {
        check_output(&path, [&file], None, false)?;
    }
    let (terms, model) = (text.input(&file).queries()?, model.resolve("labse")?);
    let report = Shard::write(&output, &model, lang, terms, print::progress_bars())?;
    print::warn(&report);
    report!("Wrote {} to {}", print::counted(report.encoded(), "term"), output.display());
    Ok(())
}
