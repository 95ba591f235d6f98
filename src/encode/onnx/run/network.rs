//! A loaded graph: token ids in, vectors out.

use std::ffi::CString;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use ndarray::{Array1, ArrayView2, ArrayView3, Axis};
use ort::value::{DynValue, Tensor};

use super::batches;
use super::session::{Options, Session};
use super::shorten::shorten;
use super::token_table::TokenTable;
use crate::encode::onnx::device::{Device, Precision, claim_cuda};
use crate::encode::onnx::folder::ModelFolder;
use crate::encode::onnx::graph_file::GraphFile;
use crate::encode::onnx::layers::{self, Depth, Layers};
use crate::encode::onnx::manifest::{self, GraphInput, Pooling};
use crate::encode::onnx::unusable;
use crate::encode::parallel::Workers;
use crate::error::{Error, Result};
use crate::remedy::Remedy;

/// Enough rows for the matrix kernels, and few enough to stay in a core's cache.
const CPU_BATCH_TOKENS: usize = 512;
const CUDA_BATCH_TOKENS: usize = 16_384;

pub(super) struct Network {
    /// The graph's layers, where termbridge's own kernels run them.
    layers: Option<Box<dyn Layers>>,
    /// The rest of the graph, if there is any.
    session: Option<Session>,
    graph: PathBuf,
    inputs: Vec<(CString, Feed)>,
    output: CString,
    pooling: Pooling,
    dimensions: usize,
    /// The lock by which runs on a GPU take turns. Runs at once would each need memory there, and
    /// be no faster.
    turn: Option<Mutex<()>>,
    pub device: Device,
    /// How many tokens one run should take. A longer phrase runs alone.
    batch_tokens: usize,
}

enum Feed {
    TokenIds,
    Constant(i64),
    TokenVectors(TokenTable),
}

impl Network {
    pub fn load(
        folder: &ModelFolder,
        options: Options,
        (device, precision): (Device, Precision),
        depth: Depth<'_>,
    ) -> Result<Network> {
        let manifest = &folder.manifest;
        let graph = folder.path.join(&manifest.graphs[&precision]);
        let c_name = |name: &str| CString::new(name).map_err(|cause| misfit(&graph, cause));
        let feed = |input: &GraphInput| -> Result<Feed> {
            Ok(match input {
                GraphInput::TokenIds => Feed::TokenIds,
                GraphInput::AttentionMask => Feed::Constant(1),
                GraphInput::TokenTypes => Feed::Constant(0),
                GraphInput::TokenVectors(rows) => {
                    Feed::TokenVectors(TokenTable::open(&folder.path, rows)?)
                }
            })
        };
        let inputs = manifest.inputs.iter().map(|(name, input)| Ok((c_name(name)?, feed(input)?)));
        let mut layers = None;
        if precision == Precision::Int8 && manifest.is_imported() {
            layers = layers::load(&GraphFile::open(&graph)?, depth);
        }
        let session = match (&layers, depth) {
            (None, Depth::All) => Some(options.load(&graph)),
            (None, Depth::Early { layers, markers }) => {
                Some(options.load_bytes(&shorten(GraphFile::open(&graph)?, layers, markers)?))
            }
            (Some(_), Depth::All) => {
                Some(options.load_bytes(&GraphFile::open(&graph)?.into_head()?))
            }
            (Some(_), Depth::Early { .. }) => None,
        };
        Ok(Network {
            inputs: inputs.collect::<Result<_>>()?,
            output: c_name(&manifest.output)?,
            layers,
            session: session.transpose().map_err(|cause| {
                let graph = graph.display();
                unusable(format!("cannot load {graph}: {cause}; delete the model and get it again"))
            })?,
            graph,
            pooling: manifest.pooling,
            dimensions: manifest.dimensions,
            turn: (device == Device::Cuda).then(Mutex::default),
            device,
            batch_tokens: match (device, precision) {
                (Device::Cuda, _) => CUDA_BATCH_TOKENS,
                // Other quantisers scale a batch as a whole, so a vector would depend on its company.
                (_, Precision::Int8) if !manifest.is_imported() => 1,
                _ => CPU_BATCH_TOKENS,
            },
        })
    }

    /// The token embeddings, unless they are inside the graph.
    pub fn token_table(&self) -> Option<&TokenTable> {
        self.inputs.iter().find_map(|(_, feed)| match feed {
            Feed::TokenVectors(table) => Some(table),
            Feed::TokenIds | Feed::Constant(_) => None,
        })
    }

    /// Cuts phrases into groups that fill the device's batches, and joins what `work` makes of each.
    /// Groups go in parallel, so on a GPU some are tokenised and gathered while another runs.
    pub fn in_groups<T: Send>(
        &self,
        phrases: &[&str],
        work: impl Fn(&[&str], Workers) -> Result<Vec<T>> + Sync,
    ) -> Result<Vec<T>> {
        let workers = Workers::for_phrases(phrases.len());
        let groups = Vec::from_iter(phrases.chunks(group_size(self.device)));
        Ok(workers.map(&groups, |group| work(group, workers))?.into_iter().flatten().collect())
    }

    /// Returns a vector for each list of tokens, and `None` for an empty list.
    pub fn encode(&self, tokens: &[Vec<u32>], workers: Workers) -> Result<Vec<Option<Vec<f32>>>> {
        let batches = match self.layers {
            Some(_) => batches::of_any_lengths(tokens, workers.count()),
            None => batches::of_one_length(tokens, self.batch_tokens),
        };
        let run = |batch: &Vec<usize>| {
            let joined: Vec<u32> = batch.iter().flat_map(|&at| &tokens[at]).copied().collect();
            let lengths = Vec::from_iter(batch.iter().map(|&at| tokens[at].len()));
            match self.layers.as_deref().zip(self.token_table()) {
                Some((layers, table)) => self.run_layers(layers, &table.gather(&joined)?, &lengths),
                None => {
                    let shape = [batch.len(), lengths[0]];
                    self.run(shape, |feed| self.tensor(feed, &joined, shape))
                }
            }
        };
        let encoded = workers.map(&batches, run)?;
        let mut vectors = vec![None; tokens.len()];
        for (&at, vector) in batches.iter().flatten().zip(encoded.into_iter().flatten()) {
            vectors[at] = Some(vector);
        }
        Ok(vectors)
    }

    /// Encodes phrases of these lengths, given as their tokens' vectors.
    fn run_layers(
        &self,
        layers: &dyn Layers,
        vectors: &[f32],
        lengths: &[usize],
    ) -> Result<Vec<Vec<f32>>> {
        if let Some(length) = lengths.iter().find(|&&length| length > layers.positions()) {
            return Err(misfit(&self.graph, format!("it has no position for token {length}")));
        }
        let (states, width) =
            (layers.states(vectors, lengths), vectors.len() / lengths.iter().sum::<usize>());
        let lengths = if layers.is_first_only() { &vec![1; lengths.len()] } else { lengths };
        let (mut rest, mut encoded) = (&states[..], Vec::new());
        for alike in lengths.chunk_by(|a, b| a == b) {
            let (phrases, length) = (alike.len(), alike[0]);
            let states;
            (states, rest) = rest.split_at(phrases * length * width);
            let tensor = |_: &Feed| {
                let tensor = Tensor::from_array(([phrases, length, width], states.to_vec()));
                tensor.map(Tensor::into_dyn).map_err(|cause| misfit(&self.graph, cause))
            };
            encoded.extend(match self.session {
                Some(_) => self.run([phrases, length], tensor)?,
                None => self.pooled(phrases, states)?,
            });
        }
        Ok(encoded)
    }

    /// Runs the session on phrases of one length, whose inputs `tensor` makes.
    fn run(
        &self,
        [phrases, length]: [usize; 2],
        tensor: impl Fn(&Feed) -> Result<DynValue>,
    ) -> Result<Vec<Vec<f32>>> {
        if self.device == Device::Cuda {
            claim_cuda()?;
        }
        let session = self.session.as_ref().expect("only early layers have no session");
        let inputs = self.inputs.iter().map(|(name, feed)| Ok((name.as_c_str(), tensor(feed)?)));
        let inputs = inputs.collect::<Result<Vec<_>>>()?;
        let (shape, numbers) = {
            let _turn = self.turn.as_ref().map(Mutex::lock);
            session.run(&inputs, &self.output).map_err(|cause| misfit(&self.graph, cause))?
        };

        let expected = match self.pooling {
            Pooling::None => vec![phrases, self.dimensions],
            _ => vec![phrases, length, self.dimensions],
        };
        if !shape.iter().map(|&size| size as usize).eq(expected.iter().copied()) {
            return Err(misfit(&self.graph, format!("its output is {shape:?}, not {expected:?}")));
        }
        self.pooled(phrases, &numbers)
    }

    fn pooled(&self, phrases: usize, numbers: &[f32]) -> Result<Vec<Vec<f32>>> {
        if !numbers.iter().all(|number| number.is_finite()) {
            let message = "it gave numbers that are not finite; try full precision";
            return Err(unusable(message)
                .with_remedy(Remedy::Precision("fp32".to_owned()))
                .within(self.graph.display()));
        }
        let shape = [phrases, numbers.len() / phrases / self.dimensions, self.dimensions];
        let states =
            ArrayView3::from_shape(shape, numbers).map_err(|cause| misfit(&self.graph, cause))?;
        Ok(states.outer_iter().map(|tokens| self.pool(tokens).to_vec()).collect())
    }

    fn pool(&self, tokens: ArrayView2<'_, f32>) -> Array1<f32> {
        match self.pooling {
            Pooling::None | Pooling::First => tokens.row(0).to_owned(),
            Pooling::Mean => {
                tokens.fold_axis(Axis(0), 0.0, |sum, x| sum + x) / tokens.nrows() as f32
            }
            Pooling::Max => tokens.fold_axis(Axis(0), f32::MIN, |most, &x| most.max(x)),
        }
    }

    fn tensor(&self, feed: &Feed, tokens: &[u32], shape: [usize; 2]) -> Result<DynValue> {
        let integers = |values: Vec<i64>| Tensor::from_array((shape, values)).map(Tensor::into_dyn);
        match feed {
            Feed::TokenIds => integers(tokens.iter().map(|&id| id.into()).collect()),
            Feed::Constant(value) => integers(vec![*value; tokens.len()]),
            Feed::TokenVectors(table) => {
                let shape = [shape[0], shape[1], table.width];
                Tensor::from_array((shape, table.gather(tokens)?)).map(Tensor::into_dyn)
            }
        }
        .map_err(|cause| misfit(&self.graph, cause))
    }
}

/// Enough phrases to fill the device's batches at each of the usual lengths.
pub(super) fn group_size(device: Device) -> usize {
    if device == Device::Cuda { 16_384 } else { 2048 }
}

fn misfit(graph: &Path, cause: impl Display) -> Error {
    let (graph, manifest) = (graph.display(), manifest::FILE);
    unusable(format!("cannot run {graph}: {cause}; check that {manifest} describes this graph"))
}

#[cfg(all(test, feature = "fetch"))]
mod tests;
