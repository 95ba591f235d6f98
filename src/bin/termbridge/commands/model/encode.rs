//! `termbridge model encode`.

use std::path::PathBuf;
use std::{fs, io};

use termbridge::{Lang, Model};

use crate::args::ModelArgs;
use crate::outcome::Outcome;
use crate::print;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  termbridge model encode phrases.txt --model minilm")]
pub struct Args {
    /// One phrase a line; - is standard input
    file: PathBuf,
    /// The language of the phrases, which a model of word vectors needs
    #[arg(long, default_value = "und")]
    lang: Lang,
    #[command(flatten)]
    model: ModelArgs,
}

pub fn run(Args { file, lang, model }: Args) -> Outcome {
    let model = model.resolve("labse")?;
    let text =
        if file == *"-" { io::read_to_string(io::stdin()) } else { fs::read_to_string(&file) };
    let text = text.map_err(|cause| {
        format!("cannot read {}: {cause}; give a text file in UTF-8", file.display())
    })?;
    for phrases in text.lines().collect::<Vec<_>>().chunks(4096) {
        let vectors = vectors(&model, &lang, phrases)?;
        print::lines(vectors.iter().map(|vector| serde_json::json!(vector).to_string()))?;
    }
    Ok(())
}

pub fn vectors(model: &Model, lang: &Lang, phrases: &[&str]) -> Outcome<Vec<Option<Vec<f32>>>> {
    let encoder = model.encoder().ok_or("--model none has no vectors; name another model")?;
    Ok(encoder.encode(lang, phrases)?)
}
