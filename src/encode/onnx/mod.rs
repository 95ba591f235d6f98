//! Sentence encoders run by ONNX Runtime.
//!
//! A model is a [`ModelFolder`]. `import` writes one from a sentence-transformers checkpoint, `fetch`
//! downloads the presets' checkpoints and the runtime, and [`OnnxEncoder`] runs one.

pub(super) mod cache;
mod device;
pub(super) mod digest;
#[cfg(feature = "fetch")]
pub(super) mod fetch;
mod folder;
mod graph_file;
mod import;
pub(super) mod install;
mod layers;
pub(super) mod manifest;
#[cfg_attr(not(feature = "fetch"), allow(dead_code, reason = "only a fetch reads the hashes"))]
pub(super) mod pins;
mod proto;
mod run;

pub use device::{Device, Precision};
pub(super) use folder::ModelFolder;
pub(super) use import::export;
#[cfg(feature = "words")]
pub(super) use run::composer::Composer;
pub(super) use run::encoder::OnnxEncoder;
pub(super) use run::runtime::{PREFERRED as PREFERRED_RUNTIME, is_available as has_runtime};

use crate::error::{Error, ErrorKind};

/// A model or a runtime that is there, but cannot be used.
fn unusable(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Model, message)
}

/// A model or a runtime that is not there, or not all there.
pub(crate) fn missing(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::ModelMissing, message)
}
