//! The tests that need minilm or ONNX Runtime. The first run downloads both into the user's cache.

mod confidence;
mod encoding;
mod fast;
mod prepared;
mod shop;
mod visitors;

use std::sync::LazyLock;

use termbridge::Model;

pub static MINILM: LazyLock<Model> = LazyLock::new(|| Model::minilm().fetch().unwrap());
