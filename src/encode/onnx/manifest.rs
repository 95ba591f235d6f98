//! `termbridge.json`, which states all that is needed to run a model folder.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::device::Precision;
use super::unusable;
use crate::error::{IoContext, Result};

pub(crate) const FILE: &str = "termbridge.json";
/// Format 2 may have a table of tokens in int8.
pub(crate) const FORMAT: u32 = 2;

/// The `termbridge.json` of a sentence encoder. File names are relative to the folder, and
/// docs/models.md describes each field.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct OnnxManifest {
    pub format: u32,
    pub name: String,
    pub fingerprint: Option<String>,
    pub dimensions: usize,
    pub tokenizer: String,
    pub max_tokens: usize,
    #[serde(default)]
    pub prompt: String,
    #[serde(default)]
    pub lowercase: bool,
    /// Whether the model is a cross-encoder, whose one number says how well a text fits a query.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub reads_pairs: bool,
    pub graphs: BTreeMap<Precision, String>,
    pub inputs: BTreeMap<String, GraphInput>,
    pub output: String,
    pub pooling: Pooling,
}

/// What one of the graph's inputs is fed.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum GraphInput {
    TokenIds,
    /// All ones, since batches are never padded.
    AttentionMask,
    /// All zeros, since a phrase is one segment.
    TokenTypes,
    /// Each token's row of a table that is kept outside the graph.
    TokenVectors(TokenRows),
}

/// A table of token embeddings. Its numbers are little-endian.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct TokenRows {
    pub file: String,
    pub width: usize,
    /// Whether a row is an `f32` and as many `i8` multiples of it. Otherwise it is `f16`.
    #[serde(default)]
    pub int8: bool,
}

/// How the graph's output becomes one vector for each phrase.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Pooling {
    /// The graph has pooled already.
    None,
    First,
    Mean,
    Max,
}

impl OnnxManifest {
    pub fn read(path: &Path) -> Result<OnnxManifest> {
        #[derive(Deserialize)]
        struct Versioned {
            format: u32,
        }

        let Versioned { format } = read_json(path)?;
        if !(1..=FORMAT).contains(&format) {
            let message = format!("this release reads model formats up to {FORMAT}, not {format}");
            return Err(unusable(message + "; upgrade termbridge").within(path.display()));
        }
        let manifest: OnnxManifest = read_json(path)?;
        for (field, size) in [
            ("dimensions", manifest.dimensions),
            ("max_tokens", manifest.max_tokens),
            ("graphs", manifest.graphs.len()),
            ("inputs", manifest.inputs.len()),
        ] {
            if size == 0 {
                return Err(unusable(format!("give {field:?} a value")).within(path.display()));
            }
        }
        Ok(manifest)
    }

    /// Whether termbridge wrote the graphs. Only those take their token vectors from a separate
    /// table.
    pub fn is_imported(&self) -> bool {
        self.inputs.values().any(|input| matches!(input, GraphInput::TokenVectors(_)))
    }
}

pub(crate) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    serde_json::from_slice(&fs::read(path).cannot("read", path)?).map_err(|cause| {
        unusable(format!("{}: {cause}; correct the file, or get the model again", path.display()))
    })
}

pub(crate) fn write_json(path: &Path, value: &impl Serialize) -> Result<()> {
    let json = serde_json::to_string_pretty(value).map_err(std::io::Error::from);
    json.and_then(|json| fs::write(path, json + "\n")).cannot("write", path)
}
