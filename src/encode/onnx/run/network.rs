//! A loaded graph: token ids in, vectors out.

use std::ffi::CString;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use ndarray::{Array1, ArrayView2, ArrayView3, Axis};
use ort::value::{DynValue, Tensor};

use super::session::Session;
use super::token_table::TokenTable;
use crate::encode::onnx::device::{Device, Precision, claim_cuda};
use crate::encode::onnx::folder::ModelFolder;
use crate::encode::onnx::manifest::{self, GraphInput, Pooling};
use crate::encode::onnx::unusable;
use crate::encode::parallel::Workers;
use crate::error::{Error, Result};
use crate::remedy::Remedy;

/// Enough rows for the matrix kernels, and few enough to stay in a core's cache.
const CPU_BATCH_TOKENS: usize = 512;
const CUDA_BATCH_TOKENS: usize = 16_384;

pub(super) struct Network {
    session: Session,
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
        session: impl FnOnce(&Path) -> ort::Result<Session>,
        device: Device,
        precision: Precision,
    ) -> Result<Network> {
        let manifest = &folder.manifest;
        let graph = folder.path.join(&manifest.graphs[&precision]);
        let c_name = |name: &str| CString::new(name).map_err(|cause| misfit(&graph, cause));
        let feed = |input: &GraphInput| -> Result<Feed> {
            Ok(match input {
                GraphInput::TokenIds => Feed::TokenIds,
                GraphInput::AttentionMask => Feed::Constant(1),
                GraphInput::TokenTypes => Feed::Constant(0),
                GraphInput::TokenVectors { file, width } => {
                    Feed::TokenVectors(TokenTable::open(&folder.path.join(file), *width)?)
                }
            })
        };
        let inputs = manifest.inputs.iter().map(|(name, input)| Ok((c_name(name)?, feed(input)?)));
        Ok(Network {
            inputs: inputs.collect::<Result<_>>()?,
            output: c_name(&manifest.output)?,
            session: session(&graph).map_err(|cause| {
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
        let batches = plan_batches(tokens, self.batch_tokens);
        let run = |batch: &Vec<usize>| {
            let joined: Vec<u32> = batch.iter().flat_map(|&at| &tokens[at]).copied().collect();
            self.run(&joined, joined.len() / batch.len())
        };
        let encoded = workers.map(&batches, run)?;
        let mut vectors = vec![None; tokens.len()];
        for (&at, vector) in batches.iter().flatten().zip(encoded.into_iter().flatten()) {
            vectors[at] = Some(vector);
        }
        Ok(vectors)
    }

    /// Encodes phrases of `length` tokens each, given one after another.
    fn run(&self, tokens: &[u32], length: usize) -> Result<Vec<Vec<f32>>> {
        if self.device == Device::Cuda {
            claim_cuda()?;
        }
        let phrases = tokens.len() / length;
        let mut inputs = Vec::new();
        for (name, feed) in &self.inputs {
            inputs.push((name.as_c_str(), self.tensor(feed, tokens, [phrases, length])?));
        }
        let (shape, numbers) = {
            let _turn = self.turn.as_ref().map(Mutex::lock);
            self.session.run(&inputs, &self.output).map_err(|cause| misfit(&self.graph, cause))?
        };

        let expected = match self.pooling {
            Pooling::None => vec![phrases, self.dimensions],
            _ => vec![phrases, length, self.dimensions],
        };
        if !shape.iter().map(|&size| size as usize).eq(expected.iter().copied()) {
            return Err(misfit(&self.graph, format!("its output is {shape:?}, not {expected:?}")));
        }
        if !numbers.iter().all(|number| number.is_finite()) {
            let message = "it gave numbers that are not finite; try full precision";
            return Err(unusable(message)
                .with_remedy(Remedy::Precision("fp32".to_owned()))
                .within(self.graph.display()));
        }
        let shape = [phrases, numbers.len() / phrases / self.dimensions, self.dimensions];
        let states =
            ArrayView3::from_shape(shape, &numbers).map_err(|cause| misfit(&self.graph, cause))?;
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

/// Batches the phrases by their number of tokens, so that nothing is padded. Phrases with no token
/// are left out.
fn plan_batches(tokens: &[Vec<u32>], batch_tokens: usize) -> Vec<Vec<usize>> {
    let length = |phrase: &usize| tokens[*phrase].len();
    let mut order: Vec<usize> = (0..tokens.len()).filter(|phrase| length(phrase) > 0).collect();
    order.sort_by_key(length);
    order
        .chunk_by(|a, b| length(a) == length(b))
        .flat_map(|alike| {
            // Even batches, since a small remainder costs almost as much as a full one.
            let batches = (alike.len() * length(&alike[0])).div_ceil(batch_tokens);
            alike.chunks(alike.len().div_ceil(batches))
        })
        .map(<[usize]>::to_vec)
        .collect()
}

fn misfit(graph: &Path, cause: impl Display) -> Error {
    let (graph, manifest) = (graph.display(), manifest::FILE);
    unusable(format!("cannot run {graph}: {cause}; check that {manifest} describes this graph"))
}
