//! Runs a model folder: the runtime, the tokenizer and the graph.

#[cfg(feature = "words")]
pub(super) mod composer;
pub(super) mod encoder;
mod network;
pub(super) mod runtime;
mod session;
pub(super) mod token_table;
mod tokenizer;
