//! Sentence encoders run by ONNX Runtime.
//!
//! A model is a [`Folder`]. `import` writes one from a sentence-transformers checkpoint, `fetch`
//! downloads the presets' checkpoints and the runtime, and [`OnnxEncoder`] runs one.

mod cache;
#[cfg(feature = "words")]
mod composer;
mod device;
pub(super) mod digest;
mod encoder;
#[cfg(feature = "fetch")]
pub(super) mod fetch;
mod folder;
mod import;
mod install;
mod lazy;
pub(super) mod manifest;
mod network;
mod preset;
mod runtime;
mod session;
mod token_table;
mod tokenizer;

#[cfg(feature = "words")]
pub(super) use self::{composer::Composer, lazy::Lazy};
pub(super) use cache::locate;
pub use device::{Device, Precision};
pub(super) use encoder::OnnxEncoder;
pub(super) use folder::Folder;
pub(super) use import::export;
pub use preset::Preset;

use crate::error::{Error, ErrorKind};

/// A model or a runtime that is there, but cannot be used.
fn unusable(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Model, message)
}

/// A model or a runtime that is not there, or not all there.
fn missing(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::ModelMissing, message)
}
