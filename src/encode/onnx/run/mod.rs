//! Runs a model folder: the runtime, the tokenizer and the graph.

mod batches;
mod common_words;
#[cfg(feature = "words")]
pub(super) mod composer;
mod early;
pub(super) mod encoder;
mod network;
pub(super) mod runtime;
mod session;
mod shorten;
mod token_table;
mod tokenizer;
