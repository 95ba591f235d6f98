//! A graph that makes a phrase's vector from those of its words. The graph is small, and runs on
//! the CPU.

use std::path::{Path, PathBuf};

use once_cell::sync::OnceCell;
use ort::value::Tensor;

use super::runtime;
use super::session::Session;
use crate::encode::onnx::device::Device;
use crate::encode::onnx::unusable;
use crate::error::Result;

pub(crate) struct Composer {
    folder: PathBuf,
    graph: PathBuf,
    session: OnceCell<Session>,
}

impl Composer {
    pub fn new(folder: &Path, graph: &str) -> Composer {
        Composer { folder: folder.to_owned(), graph: folder.join(graph), session: OnceCell::new() }
    }

    /// Composes one phrase. Phrases are never batched, so that no vector depends on another phrase.
    pub fn run(&self, words: &[Vec<f32>]) -> Result<Vec<f32>> {
        let misfit = |cause: ort::Error| {
            unusable(format!(
                "cannot run {}: {cause}; export it again with its own word vectors",
                self.graph.display()
            ))
        };
        let session = self.session.get_or_try_init(|| {
            runtime::load(&self.folder, Device::Cpu)?
                .options(Device::Cpu)
                .and_then(|options| options.load(&self.graph))
                .map_err(misfit)
        })?;
        let shape = [1, words.len(), words.first().map_or(0, Vec::len)];
        let input = Tensor::from_array((shape, words.concat())).map_err(misfit)?;
        Ok(session.run(&[(c"words", input.into_dyn())], c"phrases").map_err(misfit)?.1)
    }
}
