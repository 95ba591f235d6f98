//! Converts a BERT or XLM-R sentence-transformers folder to a model folder.

mod bert;
mod checkpoint;
mod graph;
mod linear;
mod weights;

use std::collections::BTreeMap;
use std::path::{self, Path};

use self::checkpoint::SourceModel;
use self::weights::Weights;
use super::device::Precision;
use super::folder::ModelFolder;
use super::install::{self, Installation};
use super::manifest::{self, GraphInput, OnnxManifest, Pooling};
use crate::error::{IoContext, Result};
use crate::progress::{Reporter, Stage};

const TOKENIZER: &str = "tokenizer.json";
const TOKEN_TABLE: &str = "tokens.f16";
const PRECISIONS: [Precision; 3] = [Precision::Int8, Precision::Fp16, Precision::Fp32];

/// Converts `source` to a model that is named after its folder, `target`.
pub(crate) fn export(source: &Path, target: &Path) -> Result<ModelFolder> {
    let (checkpoint, reporter) = (SourceModel::read(source)?, &Reporter::default());
    let target = path::absolute(target).cannot("find", target)?;
    let name = target.file_name().map_or("model".into(), |name| name.to_string_lossy());
    let installation = Installation::begin(&target, reporter)?;
    write(&checkpoint, &name, &installation.staging(), reporter)?;
    installation.commit()?;
    ModelFolder::open(&target)
}

/// Converts a preset's checkpoint into a folder that the caller is installing.
#[cfg(feature = "fetch")]
pub(super) fn convert(source: &Path, name: &str, target: &Path, reporter: &Reporter) -> Result<()> {
    let read = if name == super::pins::MMARCO.name {
        SourceModel::read_cross_encoder
    } else {
        SourceModel::read
    };
    write(&read(source)?, name, target, reporter)
}

fn write(checkpoint: &SourceModel, name: &str, target: &Path, reporter: &Reporter) -> Result<()> {
    let steps = reporter.start(Stage::Convert, name, Some(PRECISIONS.len() as u64 + 2))?;
    let weights = Weights::open(&checkpoint.weights)?;
    let width = checkpoint.config.hidden_size;

    let mut graphs = BTreeMap::new();
    for precision in PRECISIONS {
        let file = format!("{precision}.onnx");
        bert::write_graph(checkpoint, &weights, precision, &target.join(&file))?;
        graphs.insert(precision, file);
        steps.advance(1)?;
    }
    let shape = [checkpoint.config.vocab_size, width];
    weights.write_halves("embeddings.word_embeddings.weight", &shape, &target.join(TOKEN_TABLE))?;
    install::copy(&checkpoint.tokenizer, &target.join(TOKENIZER))?;
    steps.advance(1)?;

    let table = GraphInput::TokenVectors { file: TOKEN_TABLE.to_owned(), width };
    let manifest = OnnxManifest {
        format: manifest::FORMAT,
        name: name.to_owned(),
        fingerprint: Some(checkpoint.fingerprint()?),
        dimensions: checkpoint.dimensions,
        tokenizer: TOKENIZER.to_owned(),
        max_tokens: checkpoint.max_tokens,
        prompt: checkpoint.prompt.clone(),
        lowercase: checkpoint.lowercase,
        reads_pairs: checkpoint.reads_pairs,
        graphs,
        inputs: [(graph::INPUT.to_owned(), table)].into(),
        output: graph::OUTPUT.to_owned(),
        pooling: Pooling::None,
    };
    manifest::write_json(&target.join(manifest::FILE), &manifest)?;
    steps.advance(1)
}
