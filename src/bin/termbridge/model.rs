//! `termbridge model`, and the flags with which other commands choose a model.

mod check;
mod choice;
mod generated;
mod words;

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub use choice::ModelArgs;
use choice::{announce, ensure_runtime, obtain, open};
use indicatif::DecimalBytes;
use termbridge::{Device, Error, ErrorKind, Lang, Model, Preset, Result};

use crate::Outcome;
use crate::console::progress_bars;

const EXAMPLES: &str = "\
Examples:
  termbridge model fetch minilm                     Get a preset and the runtime into the cache
  termbridge model fetch labse --to ./labse         Write one folder for a machine with no network
  termbridge model export ./my-checkpoint ./mine    Convert a sentence-transformers folder
  termbridge build wind.tb wind.csv --model ./mine  Use it
  termbridge model check --device cuda              See that a GPU encodes rightly, and how fast";

/// Fetch, list, convert and check models
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Download a preset and ONNX Runtime; for a model folder, the runtime alone
    #[command(after_help = EXAMPLES)]
    Fetch {
        /// labse, minilm or a model folder
        #[arg(default_value = "labse")]
        name: String,
        /// Write the model and the runtime to one movable folder instead of the cache
        #[arg(long, value_name = "DIR")]
        to: Option<PathBuf>,
        /// The device that the runtime is for
        #[arg(long, value_name = "cpu|cuda", default_value = "cpu")]
        device: Device,
    },
    /// Show the presets, and where each is cached
    List,
    /// Convert a BERT or XLM-R sentence-transformers folder, and report each precision's parity
    #[command(after_help = EXAMPLES)]
    Export {
        /// The folder with modules.json and model.safetensors
        dir: PathBuf,
        /// The model folder to write
        out: PathBuf,
    },
    /// Compare each precision on a device with fp32 on the CPU, and time it
    Check(check::Args),
    /// Print the vector of each line of a file, as one JSON array a line
    Encode {
        /// One phrase a line; - is standard input
        file: PathBuf,
        /// The language of the phrases, which a model of word vectors needs
        #[arg(long, default_value = "und")]
        lang: Lang,
        #[command(flatten)]
        model: ModelArgs,
    },
    /// Make a model of mapped word vectors, in which a phrase is the sum of its words
    Words(words::Args),
}

pub fn run(args: Args, offline: bool) -> Outcome {
    match args.command {
        Command::Fetch { name, to: Some(folder), device } => {
            bundle(&name, &folder, device, offline)
        }
        Command::Fetch { name, to: None, device } => {
            let model = obtain(&name, device, offline)?;
            print(model.location().map(|folder| folder.display().to_string()))
        }
        Command::List => print(Preset::all().map(describe)),
        Command::Export { dir, out } => export(&dir, &out, offline),
        Command::Check(args) => check::run(args, offline),
        Command::Words(args) => Ok(words::run(args)?),
        Command::Encode { file, lang, model } => {
            encode(&file, &lang, &model.resolve("labse", offline)?)
        }
    }
}

fn bundle(name: &str, folder: &Path, device: Device, offline: bool) -> Outcome {
    if offline {
        let message = "`model fetch --to` may have to download; run it without --offline";
        return Err(message.into());
    }
    match name.parse::<Preset>() {
        Ok(preset) => {
            if preset.cached().is_err() && Model::open(folder).is_err() {
                announce(&preset);
            }
            preset.with_device(device).progress(progress_bars()).fetch_to(folder)?;
        }
        Err(_) => open(name)?.with_device(device).bundle(folder, progress_bars())?,
    }
    print([folder.display().to_string()])
}

fn describe(preset: Preset) -> String {
    let cached = preset.cached().ok();
    let state = match cached.as_ref().and_then(Model::location) {
        Some(folder) => folder.display().to_string(),
        None => format!("not fetched ({})", DecimalBytes(preset.download_size())),
    };
    format!("{:<7} {:<60} {state}", preset.name(), preset.repository())
}

fn export(source: &Path, folder: &Path, offline: bool) -> Outcome {
    let model = Model::export(source, folder)?;
    eprintln!("Wrote {}", folder.display());
    ensure_runtime(&model, offline, &folder.to_string_lossy())?;

    check::compare(&model, Device::Cpu, false).map(drop)
}

fn encode(file: &Path, lang: &Lang, model: &Model) -> Outcome {
    let text = if file == "-" { io::read_to_string(io::stdin()) } else { fs::read_to_string(file) };
    let text = text.map_err(|cause| {
        Error::new(
            ErrorKind::Io,
            format!("cannot read {}: {cause}; give a text file in UTF-8", file.display()),
        )
    })?;
    for phrases in text.lines().collect::<Vec<_>>().chunks(4096) {
        print(
            vectors(model, lang, phrases)?
                .iter()
                .map(|vector| serde_json::json!(vector).to_string()),
        )?;
    }
    Ok(())
}

fn vectors(model: &Model, lang: &Lang, phrases: &[&str]) -> Result<Vec<Option<Vec<f32>>>> {
    let encoder = model.encoder().ok_or_else(|| {
        Error::new(ErrorKind::InvalidInput, "--model none has no vectors; name another model")
    })?;
    encoder.encode(lang, phrases)
}

fn print(lines: impl IntoIterator<Item = String>) -> Outcome {
    let mut out = io::stdout().lock();
    Ok(lines.into_iter().try_for_each(|line| writeln!(out, "{line}"))?)
}
