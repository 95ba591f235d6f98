//! `termbridge build`.

use std::path::PathBuf;

use termbridge::{Index, Lang, WriterOptions};

use crate::args::{InputArgs, MemoryArgs, ModelArgs, OverlapArgs, language_pair, writer_options};
use crate::outcome::Outcome;
use crate::print;

/// Make an index from glossaries and term lists
///
/// Given an index and no files, it builds that again from what it holds, with any new model or pairs.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  termbridge build wind.tb glossary.csv
  termbridge build wind.tb --terms en=english.txt --terms fr=french.txt --model minilm
  termbridge build wind.tb old.csv --encoding windows-1252 --languages en,fr --force
  termbridge build big.tb --terms en=english.txt --terms de=german.txt --fast --memory 2GB
  termbridge build wind.tb --model labse")]
pub struct Args {
    /// The directory to make
    index: PathBuf,
    #[command(flatten)]
    inputs: InputArgs,
    #[command(flatten)]
    model: ModelArgs,
    /// The pairs to rank, each in both directions [default: all of up to four languages, else
    /// those with the first]
    #[arg(long, value_name = "en-fr,...", value_delimiter = ',', value_parser = language_pair)]
    pairs: Vec<(Lang, Lang)>,
    #[command(flatten)]
    overlap: OverlapArgs,
    /// Do not learn a ranking from the terms
    #[arg(long)]
    no_adapt: bool,
    /// Encode many terms with the model's first layers alone: about twice as fast, and a little
    /// less accurate. The index keeps the choice, until it is built again with --model and without it
    #[arg(long)]
    fast: bool,
    #[command(flatten)]
    memory: MemoryArgs,
    /// Replace an existing index, once the new one is complete
    #[arg(long)]
    force: bool,
}

pub fn run(args: Args) -> Outcome {
    let Args { index, inputs, model, pairs, overlap, no_adapt, fast, memory, force } = args;
    let configure = |options: WriterOptions| {
        let options = if no_adapt { options.adapt(false) } else { options };
        let options = memory.limit(if fast { options.fast(true) } else { options });
        pairs.iter().fold(overlap.state(options), |options, (a, b)| options.pair(a, b))
    };
    let fresh = || configure(writer_options().replace(force).fast(fast));

    let mut writer = if !inputs.is_empty() || !Index::exists(&index) {
        fresh().create(&index, model.resolve(inputs.default_model()?.name())?)?
    } else if model.is_named() {
        fresh().rebuild(&index, model.resolve("labse")?)?
    } else {
        configure(model.writer_options(&index)?).open(&index)?
    };
    inputs.import(&mut writer, false)?;
    print::warn(&writer.compact()?);
    print::summarise("Built", &index)
}
