//! `termbridge model`, and the flags with which other commands choose a model.

mod choice;
mod words;

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub use choice::ModelArgs;
use choice::{announce, ensure_runtime, obtain, open};
use indicatif::DecimalBytes;
use termbridge::{Device, Error, ErrorKind, Lang, Model, Precision, Preset, Result};

use crate::console::progress_bars;

const EXAMPLES: &str = "\
Examples:
  termbridge model fetch minilm                     Get a preset and the runtime into the cache
  termbridge model fetch labse --to ./labse         Write one folder for a machine with no network
  termbridge model export ./my-checkpoint ./mine    Convert a sentence-transformers folder
  termbridge build wind.tb wind.csv --model ./mine  Use it";

/// Phrases of several scripts and lengths, on which `export` compares the precisions.
const PROBES: &[&str] = &[
    "rotor",
    "offshore wind farm",
    "reactive power compensation at the point of grid connection",
    "pale d'éolienne",
    "insuffisance cardiaque à fraction d'éjection préservée",
    "Grundwasserneubildung",
    "evaluación de impacto ambiental",
    "возобновляемый источник энергии",
    "βιοποικιλότητα",
    "تحلية مياه البحر",
    "जलवायु परिवर्तन",
    "风力发电机组",
    "再生可能エネルギー",
    "해상 풍력 발전",
    "ISO 14001",
    "CO₂",
];

/// Below this mean cosine a precision starts to change which translation comes first.
const SOUND_PARITY: f32 = 0.995;

/// Fetch, list and convert models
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

pub fn run(args: Args, offline: bool) -> Result<()> {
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
        Command::Words(args) => words::run(args),
        Command::Encode { file, lang, model } => {
            encode(&file, &lang, &model.resolve("labse", offline)?)
        }
    }
}

fn bundle(name: &str, folder: &Path, device: Device, offline: bool) -> Result<()> {
    if offline {
        let message = "`model fetch --to` may have to download; run it without --offline";
        return Err(Error::new(ErrorKind::Download, message));
    }
    match name.parse::<Preset>() {
        Ok(preset) => {
            if preset.cached().is_err() && Model::open(folder).is_err() {
                announce(&preset);
            }
            preset.with_device(device).on_progress(progress_bars()).fetch_to(folder)?;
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

fn export(source: &Path, folder: &Path, offline: bool) -> Result<()> {
    let model = Model::export(source, folder)?;
    eprintln!("Wrote {}", folder.display());
    ensure_runtime(&model, offline, &folder.to_string_lossy())?;

    let probe =
        |precision| vectors(&model.clone().with_precision(precision), &"und".parse()?, PROBES);
    let exact = probe(Precision::Fp32)?;
    let mut lines = vec![format!("Cosine with fp32 on {} phrases: mean, least", PROBES.len())];
    for precision in [Precision::Fp32, Precision::Fp16, Precision::Int8] {
        let found = probe(precision)?;
        let pairs = exact.iter().flatten().zip(found.iter().flatten());
        let cosines: Vec<f32> = pairs.map(|(a, b)| cosine(a, b)).collect();
        let mean = cosines.iter().sum::<f32>() / cosines.len() as f32;
        let least = cosines.into_iter().fold(1.0, f32::min);
        let advice = if mean < SOUND_PARITY { "  low: prefer --precision fp32" } else { "" };
        lines.push(format!("{precision}  {mean:.5}  {least:.5}{advice}"));
    }
    print(lines)
}

fn encode(file: &Path, lang: &Lang, model: &Model) -> Result<()> {
    let text = if file == "-" { io::read_to_string(io::stdin()) } else { fs::read_to_string(file) };
    let text = text.map_err(|cause| {
        Error::new(ErrorKind::Io, format!("cannot read {}: {cause}", file.display()))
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

fn cosine(a: &[f32], b: &[f32]) -> f32 {
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    dot(a, b) / (dot(a, a) * dot(b, b)).sqrt()
}

fn print(lines: impl IntoIterator<Item = String>) -> Result<()> {
    let mut output = io::stdout().lock();
    match lines.into_iter().try_for_each(|line| writeln!(output, "{line}")) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::new(ErrorKind::Io, format!("cannot write the output: {cause}")))
        }
        _ => Ok(()),
    }
}
