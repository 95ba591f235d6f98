//! Orders a search's best matches by more than their words.

#[cfg(feature = "onnx")]
pub(super) mod cross_encoder;
pub(super) mod passages;
pub(crate) mod reranker;
