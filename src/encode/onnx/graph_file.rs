//! A graph that `import` wrote, read back so that a part of it can be run.

use std::collections::HashSet;
use std::fs::File;
use std::path::{Path, PathBuf};

use memmap2::Mmap;
use prost::Message;

use super::proto::{ModelProto, NodeProto, Tensor};
use super::unusable;
use crate::error::{Error, IoContext, Result};

pub(super) const ATTENTION: &str = "MultiHeadAttention";

pub(super) struct GraphFile {
    pub model: ModelProto,
    path: PathBuf,
    /// The large constants.
    data: Mmap,
}

impl GraphFile {
    pub fn open(path: &Path) -> Result<GraphFile> {
        let model = ModelProto::decode(&map(path)?[..]).map_err(|_| foreign(path))?;
        Ok(GraphFile {
            model,
            path: path.to_owned(),
            data: map(&path.with_added_extension("data"))?,
        })
    }

    pub fn layers(&self) -> usize {
        self.model.graph.node.iter().filter(|node| node.op_type == ATTENTION).count()
    }

    /// The position of the node that gives the states after so many layers.
    pub fn end_of_layers(&self, layers: usize) -> Option<usize> {
        // The embeddings end in a norm, and each layer has two.
        let nodes = self.model.graph.node.iter().enumerate();
        let mut norms = nodes.filter(|(_, node)| node.op_type.ends_with("LayerNormalization"));
        norms.nth(2 * layers).map(|(at, _)| at)
    }

    pub fn constant(&self, name: &str) -> Option<&[u8]> {
        let tensor = self.model.graph.initializer.iter().find(|tensor| tensor.name == name)?;
        if tensor.is_external { external(tensor, &self.data) } else { Some(&tensor.raw_data) }
    }

    /// The graph of what follows the layers. It takes their states in place of token vectors.
    pub fn into_head(mut self) -> Result<Vec<u8>> {
        let last = self.end_of_layers(self.layers()).ok_or_else(|| self.foreign())?;
        let graph = &mut self.model.graph;
        let ends = graph.input.first().zip(graph.node[last].output.first());
        let (input, states) = ends.ok_or_else(|| foreign(&self.path))?;
        let entry = NodeProto::new("Identity", vec![input.name.clone()], states.clone());
        graph.node.splice(..=last, [entry]);
        self.into_bytes()
    }

    /// The graph with the constants that it still uses. Loaded from memory, it has no folder to find them in.
    pub fn into_bytes(mut self) -> Result<Vec<u8>> {
        let graph = &mut self.model.graph;
        let used: HashSet<&String> = graph.node.iter().flat_map(|node| &node.input).collect();
        graph.initializer.retain(|tensor| used.contains(&tensor.name));
        for tensor in graph.initializer.iter_mut().filter(|tensor| tensor.is_external) {
            tensor.raw_data =
                external(tensor, &self.data).ok_or_else(|| foreign(&self.path))?.to_vec();
            (tensor.is_external, tensor.external_data) = (false, Vec::new());
        }
        Ok(self.model.encode_to_vec())
    }

    pub fn foreign(&self) -> Error {
        foreign(&self.path)
    }
}

fn external<'a>(tensor: &Tensor, data: &'a [u8]) -> Option<&'a [u8]> {
    let entry = |key| tensor.external_data.iter().find(|entry| entry.key == key);
    let number = |key| entry(key)?.value.parse::<usize>().ok();
    data.get(number("offset")?..)?.get(..number("length")?)
}

fn foreign(graph: &Path) -> Error {
    unusable("it is not as termbridge wrote it; delete the model and get it again")
        .within(graph.display())
}

pub(crate) fn map(path: &Path) -> Result<Mmap> {
    let file = File::open(path).cannot("read", path)?;
    // SAFETY: a model's files are replaced by renaming, never written in place.
    unsafe { Mmap::map(&file) }.cannot("map", path)
}
