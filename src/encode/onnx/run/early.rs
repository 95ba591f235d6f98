//! Runs a model's first layers alone.

use super::network::Network;
use super::session::Options;
use super::token_table::TokenTable;
use super::tokenizer::Tokenizer;
use crate::encode::encoder::EarlyState;
use crate::encode::onnx::device::{Device, Precision};
use crate::encode::onnx::folder::ModelFolder;
use crate::encode::onnx::graph_file::GraphFile;
use crate::encode::onnx::layers::Depth;
use crate::encode::onnx::manifest::{GraphInput, Pooling};
use crate::error::Result;

/// Five layers in twelve are run.
const SHARE: [usize; 2] = [5, 12];
const FEWEST_LAYERS: usize = 4;

pub(crate) struct EarlyLayers {
    network: Network,
    pub count: u32,
}

impl EarlyLayers {
    /// Loads the first layers. Returns `None` unless termbridge wrote the graph, it has enough layers,
    /// and the tokenizer puts one marker at each end of a phrase.
    pub(super) fn load(
        folder: &ModelFolder,
        tokenizer: &Tokenizer,
        options: Options,
        (device, precision): (Device, Precision),
    ) -> Result<Option<EarlyLayers>> {
        let (Some(GraphInput::TokenVectors(rows)), Some(markers)) =
            (folder.manifest.inputs.values().next(), tokenizer.markers()?)
        else {
            return Ok(None);
        };
        let markers = TokenTable::open(&folder.path, rows)?.gather(&markers)?;
        let all = GraphFile::open(&folder.path.join(&folder.manifest.graphs[&precision]))?.layers();
        if all < FEWEST_LAYERS {
            return Ok(None);
        }
        let (layers, mut folder) = ((all * SHARE[0]).div_ceil(SHARE[1]), folder.clone());
        (folder.manifest.pooling, folder.manifest.dimensions) = (Pooling::Mean, rows.width);
        let depth = Depth::Early { layers, markers: &markers };
        let network = Network::load(&folder, options, (device, precision), depth)?;
        Ok(Some(EarlyLayers { network, count: layers as u32 }))
    }

    pub fn states(
        &self,
        tokenizer: &Tokenizer,
        phrases: &[&str],
    ) -> Result<Vec<Option<EarlyState>>> {
        self.network.in_groups(phrases, |group, workers| {
            let tokens = workers.map(group, |phrase| {
                let ids = tokenizer.token_ids(phrase)?;
                Ok(ids.get(1..ids.len().saturating_sub(1)).unwrap_or_default().to_vec())
            })?;
            let means = self.network.encode(&tokens, workers)?;
            let state = |(mean, tokens): (Option<_>, _)| Some(EarlyState { mean: mean?, tokens });
            Ok(means.into_iter().zip(tokens).map(state).collect())
        })
    }
}
