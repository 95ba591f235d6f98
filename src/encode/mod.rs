//! Phrases to vectors.

mod encoder;
#[cfg(feature = "onnx")]
mod locate;
mod model;
#[cfg(feature = "onnx")]
mod onnx;
#[cfg(feature = "onnx")]
mod parallel;
#[cfg(feature = "onnx")]
mod preset;
#[cfg(feature = "words")]
mod word_model;
#[cfg(feature = "words")]
pub mod words;

pub(crate) use encoder::EarlyState;
pub use encoder::Encoder;
pub use model::Model;
#[cfg(feature = "onnx")]
pub use onnx::{Device, Precision};
#[cfg(feature = "onnx")]
pub use preset::Preset;
