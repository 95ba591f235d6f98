//! Loads a model folder when it is first needed, and encodes in batches.

use std::collections::BTreeMap;
use std::{panic, thread};

use once_cell::sync::OnceCell;

use super::common_words;
use super::early::EarlyLayers;
use super::network::{Network, group_size};
use super::runtime;
use super::session::Options;
use super::tokenizer::{self, Tokenizer};
use crate::encode::encoder::Encoder;
use crate::encode::onnx::device::{Device, Precision, claim_cuda};
use crate::encode::onnx::folder::ModelFolder;
use crate::encode::onnx::layers::Depth;
use crate::encode::onnx::unusable;
use crate::encode::parallel::Workers;
use crate::error::{Error, ErrorKind, Result};
use crate::remedy::Remedy;
use crate::term::Lang;

/// The groups that are under way at once on a GPU.
const CUDA_GROUPS: usize = 4;

pub(crate) struct OnnxEncoder {
    pub folder: ModelFolder,
    pub device: Device,
    pub precision: Option<Precision>,
    tokenizer: OnceCell<Tokenizer>,
    network: OnceCell<Network>,
    early: OnceCell<Option<EarlyLayers>>,
}

impl OnnxEncoder {
    pub fn new(folder: ModelFolder, device: Device, precision: Option<Precision>) -> OnnxEncoder {
        OnnxEncoder {
            folder,
            device,
            precision,
            tokenizer: OnceCell::new(),
            network: OnceCell::new(),
            early: OnceCell::new(),
        }
    }

    pub fn chosen_device(&self) -> Result<Device> {
        if let Some(network) = self.network.get() {
            return Ok(network.device);
        }
        match self.device {
            // Only a run shows whether the GPU can do the work.
            Device::Auto if self.cuda_options().is_ok() => Ok(self.network()?.device),
            Device::Cuda => self.cuda_options().map(|_| Device::Cuda),
            Device::Auto | Device::Cpu => Ok(Device::Cpu),
        }
    }

    /// The model cut down to its first layers, or `None` if its graph cannot be cut.
    pub fn early(&self) -> Result<Option<&EarlyLayers>> {
        let early = self.early.get_or_try_init(|| {
            let device = self.chosen_device()?;
            let (precision, options) = (self.precision_on(device)?, self.options(device)?);
            EarlyLayers::load(&self.folder, self.tokenizer()?, options, (device, precision))
        });
        Ok(early?.as_ref())
    }

    fn cuda_options(&self) -> Result<Options> {
        Device::Cuda.check()?;
        self.precision_on(Device::Cuda)?;
        claim_cuda()?;
        self.options(Device::Cuda)
    }

    fn options(&self, device: Device) -> Result<Options> {
        runtime::load(&self.folder.path, device)?.options(device).map_err(|cause| {
            let refusal = |advice| {
                let message = format!("ONNX Runtime cannot use {device}: {cause}; {advice}");
                Error::new(ErrorKind::Device, message)
            };
            if device != Device::Cuda {
                return refusal("point ORT_DYLIB_PATH at another copy");
            }
            let model = self.folder.path.display().to_string();
            refusal(
                "install cudart 13, cuBLAS 13 and cuRAND 10 and fetch the runtime, or use the CPU",
            )
            .with_remedy(Remedy::Fetch { model, cuda: true })
            .with_remedy(Remedy::Cpu)
        })
    }

    fn precision_on(&self, device: Device) -> Result<Precision> {
        let graphs = &self.folder.manifest.graphs;
        let mut usable = device.precisions().iter().copied().filter(|p| graphs.contains_key(p));
        let chosen = usable.clone().find(|&p| self.precision.is_none_or(|asked| asked == p));
        chosen.ok_or_else(|| {
            let asked = self.precision.map_or(String::new(), |asked| format!("{asked} "));
            let (other, remedy) = match usable.next() {
                Some(other) => (other.to_string(), Remedy::Precision(other.to_string())),
                None => ("the CPU".to_owned(), Remedy::Cpu),
            };
            unusable(format!(
                "{} has no {asked}graph for {device}; fetch the model with one, or use {other}",
                self.name()
            ))
            .with_remedy(remedy)
        })
    }

    pub fn tokenizer(&self) -> Result<&Tokenizer> {
        self.tokenizer.get_or_try_init(|| Tokenizer::load(&self.folder))
    }

    /// A language's words in the model's vocabulary, each under its folded key.
    pub fn common_words(&self, lang: &Lang) -> Result<BTreeMap<String, String>> {
        common_words::of_language(self.tokenizer()?, self.network()?.token_table(), lang)
    }

    fn network(&self) -> Result<&Network> {
        self.network.get_or_try_init(|| self.choose_network(|| self.cuda_options()))
    }

    fn choose_network(&self, cuda_options: impl Fn() -> Result<Options>) -> Result<Network> {
        let on_cpu = || self.load_network(Device::Cpu, self.options(Device::Cpu)?);
        let on_cuda = || {
            // A GPU that the runtime has no kernels for fails no sooner than the first run.
            let tried = self.load_network(Device::Cuda, cuda_options()?).and_then(|network| {
                encode_group(&["a"], self.tokenizer()?, &network, Workers::CallingThread)?;
                Ok(network)
            });
            let advice = "a model with max pooling needs cuDNN 9, and Microsoft's build has no \
                          kernels for V100 or B200, so install what is lacking or use the CPU";
            tried.map_err(|error| error.with_advice(advice).with_remedy(Remedy::Cpu))
        };
        match self.device {
            Device::Auto => on_cuda().or_else(|_| on_cpu()),
            Device::Cpu => on_cpu(),
            Device::Cuda => on_cuda(),
        }
    }

    fn load_network(&self, device: Device, options: Options) -> Result<Network> {
        let precision = self.precision_on(device)?;
        // The tokenizer loads beside the graph. It gets a plain thread, because
        // a rayon worker that waits here could steal a task that wants the same lock.
        thread::scope(|scope| {
            let tokenizer = thread::Builder::new().spawn_scoped(scope, || self.tokenizer());
            let network = Network::load(&self.folder, options, (device, precision), Depth::All);
            if let Ok(loading) = tokenizer {
                loading.join().unwrap_or_else(|cause| panic::resume_unwind(cause))?;
            }
            network
        })
    }

    /// A cross-encoder's logit for the query with each text.
    pub fn relevance(&self, query: &str, texts: &[&str]) -> Result<Vec<f32>> {
        let (network, tokenizer) = (self.network()?, self.tokenizer()?);
        let logits = network.in_groups(texts, |group, workers| {
            network.encode(&workers.map(group, |text| tokenizer.pair_ids(query, text))?, workers)
        })?;
        Ok(logits.into_iter().map(|logit| logit.map_or(0.0, |logit| logit[0])).collect())
    }

    pub fn vectors(&self, phrases: &[&str]) -> Result<Vec<Option<Vec<f32>>>> {
        if phrases.is_empty() {
            return Ok(Vec::new());
        }
        let (network, tokenizer) = (self.network()?, self.tokenizer()?);
        network
            .in_groups(phrases, |group, workers| encode_group(group, tokenizer, network, workers))
    }
}

impl Encoder for OnnxEncoder {
    fn name(&self) -> &str {
        &self.folder.manifest.name
    }

    fn fingerprint(&self) -> &str {
        &self.folder.fingerprint
    }

    fn dimensions(&self) -> usize {
        self.folder.manifest.dimensions
    }

    fn encode(&self, _lang: &Lang, phrases: &[&str]) -> Result<Vec<Option<Vec<f32>>>> {
        if self.folder.manifest.reads_pairs {
            return Err(unusable(format!(
                "{} only reranks, and gives no vectors; use labse or minilm",
                self.name()
            )));
        }
        self.vectors(phrases)
    }

    fn batch_size(&self) -> usize {
        match self.chosen_device() {
            Ok(Device::Cuda) => CUDA_GROUPS * group_size(Device::Cuda),
            _ => rayon::current_num_threads() * group_size(Device::Cpu),
        }
    }

    fn truncates(&self, phrase: &str) -> Result<bool> {
        if tokenizer::surely_fits(&self.folder.manifest, phrase) {
            return Ok(false);
        }
        self.tokenizer()?.truncates(phrase)
    }
}

fn encode_group(
    phrases: &[&str],
    tokenizer: &Tokenizer,
    network: &Network,
    workers: Workers,
) -> Result<Vec<Option<Vec<f32>>>> {
    network.encode(&workers.map(phrases, |phrase| tokenizer.token_ids(phrase))?, workers)
}

#[cfg(all(test, feature = "fetch"))]
mod tests;
