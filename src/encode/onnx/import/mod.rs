//! Converts a BERT or XLM-R sentence-transformers folder to a model folder.

mod bert;
mod checkpoint;
mod graph;
mod linear;
mod weights;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::{self, Path};

use self::checkpoint::SourceModel;
use self::weights::Weights;
use super::device::Precision;
use super::folder::ModelFolder;
use super::install::{self, Installation};
use super::manifest::{self, GraphInput, OnnxManifest, Pooling, TokenRows};
use crate::error::{IoContext, Result};
use crate::progress::{Reporter, Stage};

const TOKENIZER: &str = "tokenizer.json";
const TOKEN_TABLE: &str = "tokens.i8";

/// Converts `source` to a model that is named after its folder, `target`.
pub(crate) fn export(source: &Path, target: &Path) -> Result<ModelFolder> {
    let (checkpoint, reporter) = (SourceModel::read(source)?, &Reporter::default());
    let target = path::absolute(target).cannot("find", target)?;
    let name = target.file_name().map_or("model".into(), |name| name.to_string_lossy());
    let installation = Installation::begin(&target, reporter)?;
    let staging = installation.staging();
    add_graphs(
        &checkpoint,
        begin(&checkpoint, &name, &staging)?,
        Precision::ALL,
        &staging,
        reporter,
    )?;
    installation.commit()?;
    ModelFolder::open(&target)
}

/// Converts a preset's checkpoint into a folder that the caller is installing. If the model has a
/// manifest already, only that is written, with the graphs that it lacks.
#[cfg(feature = "fetch")]
pub(super) fn convert(
    source: &Path,
    (name, manifest): (&str, Option<OnnxManifest>),
    precisions: &[Precision],
    target: &Path,
    reporter: &Reporter,
) -> Result<()> {
    let is_cross_encoder = name == super::pins::MMARCO.name;
    let read = if is_cross_encoder { SourceModel::read_cross_encoder } else { SourceModel::read };
    reporter.start(Stage::Convert, name, None)?;
    let checkpoint = read(source)?;
    let manifest = manifest.map_or_else(|| begin(&checkpoint, name, target), Ok)?;
    add_graphs(&checkpoint, manifest, precisions, target, reporter)
}

/// Writes the graphs that the manifest lacks, and then the manifest.
fn add_graphs(
    checkpoint: &SourceModel,
    mut manifest: OnnxManifest,
    precisions: &[Precision],
    target: &Path,
    reporter: &Reporter,
) -> Result<()> {
    let steps = reporter.start(Stage::Convert, &manifest.name, Some(precisions.len() as u64))?;
    let weights = Weights::open(&checkpoint.weights)?;
    for &precision in precisions {
        if let Entry::Vacant(graph) = manifest.graphs.entry(precision) {
            let file = graph.insert(format!("{precision}.onnx"));
            bert::write_graph(checkpoint, &weights, precision, &target.join(file))?;
        }
        steps.advance(1)?;
    }
    manifest::write_json(&target.join(manifest::FILE), &manifest)
}

/// Writes the files that all precisions share, and returns a manifest with no graph.
fn begin(checkpoint: &SourceModel, name: &str, target: &Path) -> Result<OnnxManifest> {
    let (weights, width) = (Weights::open(&checkpoint.weights)?, checkpoint.config.hidden_size);
    let shape = [checkpoint.config.vocab_size, width];
    weights.write_int8_rows(
        "embeddings.word_embeddings.weight",
        shape,
        &target.join(TOKEN_TABLE),
    )?;
    install::copy(&checkpoint.tokenizer, &target.join(TOKENIZER))?;

    let table =
        GraphInput::TokenVectors(TokenRows { file: TOKEN_TABLE.to_owned(), width, int8: true });
    Ok(OnnxManifest {
        format: manifest::FORMAT,
        name: name.to_owned(),
        fingerprint: Some(checkpoint.fingerprint()?),
        dimensions: checkpoint.dimensions,
        tokenizer: TOKENIZER.to_owned(),
        max_tokens: checkpoint.max_tokens,
        prompt: checkpoint.prompt.clone(),
        lowercase: checkpoint.lowercase,
        reads_pairs: checkpoint.reads_pairs,
        graphs: BTreeMap::new(),
        inputs: [(graph::INPUT.to_owned(), table)].into(),
        output: graph::OUTPUT.to_owned(),
        pooling: Pooling::None,
    })
}
