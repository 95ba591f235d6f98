//! `termbridge model`.

mod check;
mod encode;
mod generated;
mod probes;
mod words;

use std::path::{Path, PathBuf};

use indicatif::DecimalBytes;
use termbridge::{Device, Model, ModelFinder, Precision, Preset};

use crate::args::finder;
use crate::outcome::Outcome;
use crate::print;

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
    command: ModelCommand,
    #[arg(from_global)]
    offline: bool,
}

#[derive(clap::Subcommand)]
enum ModelCommand {
    /// Download a preset and ONNX Runtime; for a model folder, the runtime alone
    #[command(after_help = EXAMPLES)]
    Fetch {
        /// labse, minilm, the cross-encoder mmarco, or a model folder
        #[arg(default_value = "labse")]
        name: String,
        /// Write the model and the runtime to one movable folder instead of the cache
        #[arg(long, value_name = "DIR")]
        to: Option<PathBuf>,
        /// The device that the model and the runtime are for
        #[arg(long, value_name = "cpu|cuda", default_value = "cpu")]
        device: Device,
        /// A precision to keep [default: int8 for the CPU, fp16 for CUDA]
        #[arg(long, value_name = "int8|fp16|fp32")]
        precision: Option<Precision>,
    },
    /// Show the presets, and where each is cached
    #[command(after_help = "Example:\n  termbridge model list")]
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
    Encode(encode::Args),
    /// Make a model of mapped word vectors, in which a phrase is the sum of its words
    Words(words::Args),
}

pub fn run(Args { command, offline }: Args) -> Outcome {
    match command {
        ModelCommand::Fetch { name, to: Some(folder), device, precision } => {
            bundle(&name, &folder, (device, precision), offline)
        }
        ModelCommand::Fetch { name, to: None, device, precision } => {
            let model = precision
                .into_iter()
                .fold(finder(device, offline), ModelFinder::precision)
                .named(&name)?;
            Ok(print::lines(model.location().map(Path::to_string_lossy))?)
        }
        ModelCommand::List => {
            Ok(print::lines(Preset::all().chain([Model::mmarco()]).map(describe))?)
        }
        ModelCommand::Export { dir, out } => {
            Model::export(dir, &out)?;
            report!("Wrote {}", out.display());
            // A bare name might be taken for a preset's.
            let model =
                finder(Device::Cpu, offline).named(&Path::new(".").join(out).to_string_lossy())?;
            check::compare(&model, Device::Cpu, false).map(drop)
        }
        ModelCommand::Check(args) => check::run(args, offline),
        ModelCommand::Words(args) => words::run(args),
        ModelCommand::Encode(args) => encode::run(args),
    }
}

fn bundle(
    name: &str,
    folder: &Path,
    (device, precision): (Device, Option<Precision>),
    offline: bool,
) -> Outcome {
    if offline {
        return Err("`model fetch --to` may have to download; run it without --offline".into());
    }
    match name.parse::<Preset>() {
        Ok(preset) => {
            if preset.cached().is_err() && Model::open(folder).is_err() {
                print::announce_fetch(&format!("the model {name}"), Some(preset.download_size()));
            }
            let preset = precision.into_iter().fold(preset, Preset::with_precision);
            preset.with_device(device).progress(print::progress_bars()).fetch_to(folder)?;
        }
        Err(_) => Model::open(name)?.with_device(device).bundle(folder, print::progress_bars())?,
    }
    Ok(print::lines([folder.to_string_lossy()])?)
}

fn describe(preset: Preset) -> String {
    let cached = preset.cached().ok();
    let state = match cached.as_ref().and_then(Model::location) {
        Some(folder) => folder.display().to_string(),
        None => format!("not fetched ({})", DecimalBytes(preset.download_size())),
    };
    format!("{:<7} {:<60} {state}", preset.name(), preset.repository())
}
