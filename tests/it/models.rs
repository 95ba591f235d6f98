//! Model folders and runtimes that cannot be used.

use std::path::Path;

use serde_json::{Value, json};
use termbridge::{Device, ErrorKind, Model};

use crate::support::*;

/// A checkpoint's settings, without its weights.
fn checkpoint() -> Value {
    let module = |kind: &str, path: &str| json!({"path": path, "type": format!("sentence_transformers.models.{kind}")});
    json!({
        "modules.json": [module("Transformer", ""), module("Pooling", "pool")],
        "pool/config.json": {"pooling_mode": "mean"},
        "config.json": {
            "model_type": "bert", "vocab_size": 8, "type_vocab_size": 2, "hidden_size": 4,
            "max_position_embeddings": 8, "intermediate_size": 4, "num_hidden_layers": 1,
            "num_attention_heads": 2, "layer_norm_eps": 1e-12
        },
    })
}

#[test]
fn what_cannot_be_converted_is_refused_by_name() {
    for (file, key, value, name) in [
        ("pool/config.json", "pooling_mode", json!("weightedmean"), "weightedmean"),
        ("config.json", "model_type", json!("mpnet"), "mpnet"),
        ("config.json", "hidden_act", json!("relu"), "hidden_act"),
        ("config.json", "vocab_size", json!(8), "model.safetensors"),
    ] {
        let (scratch, mut files) = (Scratch::new(), checkpoint());
        files[file][key] = value;
        for (path, contents) in files.as_object().unwrap() {
            scratch.write(&format!("source/{path}"), contents.to_string());
        }
        let error = Model::export(scratch.path("source"), scratch.path("out")).unwrap_err();
        assert_mentions(error, &[name, "termbridge-onnx export"]);
        assert!(!scratch.path("out").exists());
    }
}

/// A folder whose manifest is whole, and whose other files are not what they claim.
fn hollow_model(scratch: &Scratch, without: &str) {
    let mut manifest = json!({
        "format": 1, "name": "hollow", "dimensions": 4, "tokenizer": "tokenizer.json",
        "max_tokens": 16, "graphs": {"fp32": "model.onnx"}, "inputs": {"ids": "token_ids"},
        "output": "states", "pooling": "mean",
    });
    manifest.as_object_mut().unwrap().remove(without);
    scratch.write("hollow/termbridge.json", manifest.to_string());
    for file in ["tokenizer.json", "model.onnx"].into_iter().filter(|&file| file != without) {
        scratch.write(&format!("hollow/{file}"), "{}");
    }
}

#[test]
fn nothing_of_a_model_is_guessed() {
    for missing in ["pooling", "model.onnx"] {
        let scratch = Scratch::new();
        hollow_model(&scratch, missing);
        assert_mentions(Model::open(scratch.path("hollow")).unwrap_err(), &[missing]);
    }
}

#[test]
fn a_missing_model_or_runtime_names_the_command_that_mends_it() {
    let scratch = Scratch::new();
    scratch.write("fr.txt", "moyeu\n");
    scratch.write("cache/models/minilm/.downloads/model.safetensors", "half of it");
    let library = scratch.write("old.so", "no library");
    hollow_model(&scratch, "");
    let build = |model: &str, library: &Path| {
        let line = format!("build x.tb --terms fr=fr.txt --offline --model {model}");
        let mut command = scratch.command(&line);
        fails(command.env("TERMBRIDGE_CACHE", scratch.path("cache")).env("ORT_DYLIB_PATH", library))
    };
    assert_mentions(build("minilm", Path::new("")), &["termbridge model fetch minilm"]);
    assert_mentions(build("hollow", &library), &["ORT_DYLIB_PATH", "termbridge model fetch"]);
    assert!(!scratch.path("x.tb").exists());
}

#[test]
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn a_runtime_that_does_not_load_is_refused_in_the_loaders_words() {
    let scratch = Scratch::new();
    scratch.write("fr.txt", "moyeu\n");
    hollow_model(&scratch, "");
    let library = scratch.write("hollow/runtime/libonnxruntime.so", "no library ".repeat(100));
    let build = |library: &Path| {
        let mut command = scratch.command("build x.tb --terms fr=fr.txt --offline --model hollow");
        fails(command.env("TERMBRIDGE_CACHE", scratch.path("cache")).env("ORT_DYLIB_PATH", library))
    };
    assert_mentions(build(&library), &["ORT_DYLIB_PATH", "invalid ELF header"]);
    assert_mentions(build(Path::new("")), &["invalid ELF header", "glibc 2.28"]);
}

#[test]
fn cuda_is_an_error_exactly_when_there_is_no_gpu() {
    let scratch = Scratch::new();
    scratch.glossary([concept([("en", "hub"), ("fr", "moyeu")])]);
    let lookup = "lookup terms.tb --from en --to fr hub --device cuda";
    match Device::Cuda.check() {
        Ok(()) => assert_mentions(scratch.run(lookup), &["moyeu"]),
        Err(error) => {
            assert_eq!(error.kind(), ErrorKind::Device);
            for line in [lookup, "build x.tb --model minilm --device cuda --offline"] {
                assert_mentions(scratch.refuse(line), &["CUDA", "--device cpu"]);
            }
        }
    }
}
