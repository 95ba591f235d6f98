//! A small BERT with random weights, so that a device can be checked with no download.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use safetensors::Dtype;
use safetensors::tensor::TensorView;
use serde_json::json;
use termbridge::Model;

use super::probes::PROBES;
use crate::outcome::Outcome;

const WIDTH: usize = 128;
const INNER: usize = 4 * WIDTH;
const LAYERS: usize = 2;
const POSITIONS: usize = 128;

/// Writes a checkpoint into an empty folder, and converts it as any other would be.
pub(super) fn model(folder: &Path, converted: &Path) -> Outcome<Model> {
    let letters: BTreeSet<char> = PROBES.concat().chars().collect();
    let pieces = letters.iter().flat_map(|letter| [format!("{letter}"), format!("##{letter}")]);
    let vocabulary: BTreeMap<String, usize> = pieces.chain(["[UNK]".into()]).zip(0..).collect();
    let module =
        |kind, path| json!({"type": format!("sentence_transformers.models.{kind}"), "path": path});
    let files = json!({
        "modules.json": [module("Transformer", ""), module("Pooling", "pooling")],
        "pooling/config.json": {"pooling_mode": "mean"},
        "config.json": {
            "model_type": "bert", "vocab_size": vocabulary.len(), "type_vocab_size": 1,
            "max_position_embeddings": POSITIONS, "hidden_size": WIDTH, "intermediate_size": INNER,
            "num_hidden_layers": LAYERS, "num_attention_heads": 4, "layer_norm_eps": 1e-12,
        },
        "tokenizer.json": {
            "pre_tokenizer": {"type": "Whitespace"},
            "model": {
                "type": "WordPiece", "vocab": vocabulary, "unk_token": "[UNK]",
                "continuing_subword_prefix": "##", "max_input_chars_per_word": 100,
            },
        },
    });
    fs::create_dir(folder.join("pooling"))?;
    for (name, contents) in files.as_object().into_iter().flatten() {
        fs::write(folder.join(name), contents.to_string())?;
    }
    fs::write(folder.join("model.safetensors"), weights(vocabulary.len())?)?;
    Ok(Model::export(folder, converted)?)
}

fn weights(tokens: usize) -> Outcome<Vec<u8>> {
    let mut shapes = Vec::new();
    for (table, rows) in [("word", tokens), ("position", POSITIONS), ("token_type", 1)] {
        shapes.push((format!("embeddings.{table}_embeddings.weight"), vec![rows, WIDTH]));
    }
    let mut with_bias = |name: String, shape: &[usize]| {
        shapes.push((format!("{name}.bias"), vec![shape[0]]));
        shapes.push((format!("{name}.weight"), shape.to_vec()));
    };
    with_bias("embeddings.LayerNorm".to_owned(), &[WIDTH]);
    for layer in 0..LAYERS {
        for (part, shape) in [
            ("attention.self.query", &[WIDTH, WIDTH][..]),
            ("attention.self.key", &[WIDTH, WIDTH]),
            ("attention.self.value", &[WIDTH, WIDTH]),
            ("attention.output.dense", &[WIDTH, WIDTH]),
            ("attention.output.LayerNorm", &[WIDTH]),
            ("intermediate.dense", &[INNER, WIDTH]),
            ("output.dense", &[WIDTH, INNER]),
            ("output.LayerNorm", &[WIDTH]),
        ] {
            with_bias(format!("encoder.layer.{layer}.{part}"), shape);
        }
    }
    let mut rng = fastrand::Rng::with_seed(1);
    // Few of a real model's weights are near the largest. Even ones would overflow the 16-bit sums
    // of a processor without VNNI.
    let mut weight = || 3.6 * (0..3).map(|_| rng.f32() - 0.5).product::<f32>();
    let mut random = |(name, shape): &(String, Vec<usize>)| -> Vec<f32> {
        let centre = f32::from(name.ends_with("LayerNorm.weight"));
        (0..shape.iter().product()).map(|_: usize| centre + weight()).collect()
    };
    let values: Vec<Vec<f32>> = shapes.iter().map(&mut random).collect();
    let mut tensors = Vec::new();
    for ((name, shape), values) in shapes.into_iter().zip(&values) {
        tensors.push((name, TensorView::new(Dtype::F32, shape, bytemuck::cast_slice(values))?));
    }
    Ok(safetensors::serialize(tensors, None)?)
}
