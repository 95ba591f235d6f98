//! The handle through which an index uses an encoder.

use std::collections::BTreeMap;
use std::fmt;
#[cfg(feature = "fetch")]
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use super::encoder::{EarlyState, Encoder};
#[cfg(feature = "onnx")]
use super::onnx::{self, Device, ModelFolder, OnnxEncoder, Precision};
#[cfg(feature = "words")]
use super::words::WordEncoder;
use crate::error::Result;
#[cfg(feature = "fetch")]
use crate::progress::{Progress, Reporter};
use crate::term::Lang;

/// The encoder that an index is built and queried with. A model is cheap to clone.
///
/// A model in a folder is lazy: the runtime, the tokenizer and the weights load at the first
/// phrase, or at [`warm_up`](Model::warm_up). Clones share what was loaded.
#[derive(Clone)]
pub struct Model(Source);

#[derive(Clone)]
enum Source {
    Lexical,
    /// An encoder, and perhaps the model that it stands in for, whose tokenizer then serves it.
    Custom(
        Arc<dyn Encoder>,
        #[cfg_attr(not(feature = "onnx"), expect(dead_code))] Option<Box<Model>>,
    ),
    #[cfg(feature = "onnx")]
    Onnx(Arc<OnnxEncoder>),
    #[cfg(feature = "words")]
    Words(Arc<WordEncoder>),
}

impl Model {
    /// A model with no encoder. Terms are matched by their spelling alone, and no runtime is
    /// needed.
    ///
    /// ```
    /// use termbridge::{Model, Writer};
    /// # let folder = tempfile::tempdir()?;
    ///
    /// let mut writer = Writer::create(folder.path(), Model::none())?;
    /// writer.add_terms("fr", ["anémomètre", "moyeu"])?;
    /// writer.commit()?;
    /// let hits = writer.snapshot().pair("en", "fr")?.lookup("anemometer")?;
    /// assert_eq!(hits[0].term(), "anémomètre");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn none() -> Model {
        Model(Source::Lexical)
    }

    /// A model that encodes with the host's own [`Encoder`].
    ///
    /// ```
    /// use termbridge::{Encoder, Lang, Model, Result};
    ///
    /// /// Counts a phrase's vowels.
    /// struct Vowels;
    ///
    /// impl Encoder for Vowels {
    ///     fn name(&self) -> &str { "vowels" }
    ///     fn fingerprint(&self) -> &str { "vowels-1" }
    ///     fn dimensions(&self) -> usize { 5 }
    ///     fn encode(&self, _: &Lang, phrases: &[&str]) -> Result<Vec<Option<Vec<f32>>>> {
    ///         let counts = |phrase: &&str| {
    ///             Some("aeiou".chars().map(|vowel| phrase.matches(vowel).count() as f32).collect())
    ///         };
    ///         Ok(phrases.iter().map(counts).collect())
    ///     }
    /// }
    ///
    /// assert_eq!(Model::custom(Vowels).encoder().map(Encoder::name), Some("vowels"));
    /// ```
    pub fn custom(encoder: impl Encoder + 'static) -> Model {
        Model(Source::Custom(Arc::new(encoder), None))
    }

    /// The encoder, or `None` for [`Model::none`].
    pub fn encoder(&self) -> Option<&dyn Encoder> {
        match &self.0 {
            Source::Lexical => None,
            Source::Custom(encoder, _) => Some(&**encoder),
            #[cfg(feature = "onnx")]
            Source::Onnx(encoder) => Some(&**encoder),
            #[cfg(feature = "words")]
            Source::Words(encoder) => Some(&**encoder),
        }
    }

    /// Loads the runtime and the weights now instead of at the first phrase.
    pub fn warm_up(&self) -> Result<()> {
        match &self.0 {
            Source::Lexical | Source::Custom(..) => Ok(()),
            #[cfg(feature = "onnx")]
            // Running a phrase also finds a manifest that does not fit its graph.
            Source::Onnx(encoder) => encoder.vectors(&["a"]).map(drop),
            #[cfg(feature = "words")]
            Source::Words(encoder) => encoder.measure().map(drop),
        }
    }

    /// The folder that the model was opened from, if any. An index records this path, to find the
    /// model again.
    pub fn location(&self) -> Option<&Path> {
        match &self.0 {
            Source::Lexical | Source::Custom(..) => None,
            #[cfg(feature = "onnx")]
            Source::Onnx(encoder) => Some(&encoder.folder.path),
            #[cfg(feature = "words")]
            Source::Words(encoder) => Some(&encoder.path),
        }
    }

    /// How surprising each word is in general language, if the model's tokenizer can tell.
    #[cfg(feature = "corpus")]
    pub(crate) fn surprisals(&self, _words: &[&str]) -> Result<Option<Vec<f32>>> {
        #[cfg(feature = "onnx")]
        if let Some(encoder) = self.onnx() {
            return encoder.tokenizer()?.surprisals(_words).map(Some);
        }
        Ok(None)
    }

    /// How many tokens each word is cut into, if the model has a tokenizer. A common word is one.
    pub(crate) fn token_counts(&self, _words: &[&str]) -> Result<Option<Vec<usize>>> {
        #[cfg(feature = "onnx")]
        if let Some(encoder) = self.tokenizing() {
            return encoder.tokenizer()?.counts(_words).map(Some);
        }
        Ok(None)
    }

    /// A word's place in the model's vocabulary, commonest first, if the word is one token.
    pub(crate) fn word_rank(&self, _word: &str) -> Result<Option<u32>> {
        #[cfg(feature = "onnx")]
        if let Some(encoder) = self.tokenizing() {
            return Ok(encoder.tokenizer()?.word_rank(_word));
        }
        Ok(None)
    }

    /// The commonest words of the model's vocabulary that start so.
    pub(crate) fn completions(&self, _start: &str, _limit: usize) -> Result<Vec<String>> {
        #[cfg(feature = "onnx")]
        if let Some(encoder) = self.tokenizing() {
            return Ok(encoder.tokenizer()?.completions(_start, _limit));
        }
        Ok(Vec::new())
    }

    /// A language's words in the model's vocabulary, each under its folded key.
    pub(crate) fn common_words(&self, _lang: &Lang) -> Result<BTreeMap<String, String>> {
        #[cfg(feature = "onnx")]
        if let Some(encoder) = self.tokenizing() {
            return encoder.common_words(_lang);
        }
        Ok(BTreeMap::new())
    }

    /// How many layers [`early_states`](Self::early_states) runs, or `None` if the model's first
    /// layers cannot be run alone.
    pub(crate) fn early_layers(&self) -> Result<Option<u32>> {
        #[cfg(feature = "onnx")]
        if let Some(encoder) = self.onnx() {
            return Ok(encoder.early()?.map(|early| early.count));
        }
        Ok(None)
    }

    /// Each phrase's state after the model's first layers. A phrase with no token has none.
    pub(crate) fn early_states(&self, phrases: &[&str]) -> Result<Vec<Option<EarlyState>>> {
        #[cfg(feature = "onnx")]
        if let Some(encoder) = self.onnx()
            && let Some(early) = encoder.early()?
        {
            return early.states(encoder.tokenizer()?, phrases);
        }
        Ok(phrases.iter().map(|_| None).collect())
    }

    #[cfg(not(feature = "onnx"))]
    pub(crate) fn locate(name: &str, _fingerprint: &str, _hint: Option<&Path>) -> Result<Model> {
        Err(crate::Error::new(
            crate::ErrorKind::ModelMissing,
            format!(
                "the model {name} is needed; give it when you open the index, or turn on \
                 termbridge's `onnx` feature"
            ),
        ))
    }
}

/// Models that ONNX Runtime runs. [`Model::none`] and [`Model::custom`] ignore these settings.
#[cfg(feature = "onnx")]
impl Model {
    /// Opens the model in a folder that has a `termbridge.json`. The weights are loaded later, at
    /// the first phrase.
    ///
    /// ```no_run
    /// use termbridge::{Device, Model};
    ///
    /// let model = Model::open("/opt/labse")?.with_device(Device::Auto);
    /// model.warm_up()?;
    /// # Ok::<(), termbridge::Error>(())
    /// ```
    pub fn open(folder: impl AsRef<Path>) -> Result<Model> {
        #[cfg(feature = "words")]
        if let Some(encoder) = WordEncoder::open(folder.as_ref())? {
            return Ok(Model::of_words(encoder));
        }
        ModelFolder::open(folder.as_ref()).map(Model::in_folder)
    }

    /// Converts a BERT or XLM-R sentence-transformers folder to a model folder with every
    /// [`Precision`], and opens the new folder. The conversion takes seconds, and needs neither
    /// Python nor ONNX Runtime.
    ///
    /// ```no_run
    /// let model = termbridge::Model::export("my-checkpoint", "my-model")?;
    /// # Ok::<(), termbridge::Error>(())
    /// ```
    pub fn export(source: impl AsRef<Path>, folder: impl AsRef<Path>) -> Result<Model> {
        onnx::export(source.as_ref(), folder.as_ref()).map(Model::in_folder)
    }

    /// Moves the model to another device. The default is [`Device::Cpu`].
    #[must_use]
    pub fn with_device(self, device: Device) -> Model {
        self.reconfigure(|old| OnnxEncoder::new(old.folder.clone(), device, old.precision))
    }

    /// Sets the precision that the model computes in. The default is the device's fastest. The
    /// model's folder must have that precision, so [ask a preset for it](crate::Preset::with_precision)
    /// before the fetch.
    ///
    /// ```no_run
    /// use termbridge::{Model, Precision};
    ///
    /// let exact = Model::open("my-model")?.with_precision(Precision::Fp32);
    /// # Ok::<(), termbridge::Error>(())
    /// ```
    #[must_use]
    pub fn with_precision(self, precision: Precision) -> Model {
        self.reconfigure(|old| OnnxEncoder::new(old.folder.clone(), old.device, Some(precision)))
    }

    /// The device that encodes, which is never [`Device::Auto`].
    ///
    /// If the machine has a GPU and the model may use one, this call loads ONNX Runtime. With
    /// [`Device::Auto`], the call also loads the weights and tries them on the GPU.
    pub fn device(&self) -> Result<Device> {
        self.onnx().map_or(Ok(Device::Cpu), OnnxEncoder::chosen_device)
    }

    /// Names an ONNX Runtime library to try before the ones in a model folder and in the cache.
    /// `ORT_DYLIB_PATH` still comes first.
    ///
    /// A process keeps the first library that loads. So only the first call counts, and that call
    /// must come before any model has loaded.
    pub fn prefer_runtime(library: impl Into<std::path::PathBuf>) {
        _ = onnx::PREFERRED_RUNTIME.set(library.into());
    }

    /// Whether ONNX Runtime is on this machine, or is not needed.
    pub fn has_runtime(&self) -> bool {
        match &self.0 {
            Source::Lexical | Source::Custom(..) => true,
            Source::Onnx(encoder) => onnx::has_runtime(&encoder.folder.path, encoder.device),
            #[cfg(feature = "words")]
            Source::Words(encoder) => {
                encoder.composer.is_none() || onnx::has_runtime(&encoder.path, Device::Cpu)
            }
        }
    }

    #[cfg(feature = "words")]
    pub(super) fn of_words(encoder: WordEncoder) -> Model {
        Model(Source::Words(Arc::new(encoder)))
    }

    pub(super) fn in_folder(folder: ModelFolder) -> Model {
        Model(Source::Onnx(Arc::new(OnnxEncoder::new(folder, Device::Cpu, None))))
    }

    fn reconfigure(self, change: impl FnOnce(&OnnxEncoder) -> OnnxEncoder) -> Model {
        self.onnx().map(change).map_or(self, |new| Model(Source::Onnx(Arc::new(new))))
    }

    /// Takes an encoder that gives this model's vectors, and keeps this model's tokenizer.
    #[cfg(feature = "fit")]
    pub(crate) fn standing_in(&self, encoder: impl Encoder + 'static) -> Model {
        Model(Source::Custom(Arc::new(encoder), Some(Box::new(self.clone()))))
    }

    pub(crate) fn reads_pairs(&self) -> bool {
        self.onnx().is_some_and(|encoder| encoder.folder.manifest.reads_pairs)
    }

    /// A cross-encoder's logit for the query with each text. Any other model has none.
    pub(crate) fn relevance(&self, query: &str, texts: &[&str]) -> Result<Vec<f32>> {
        self.onnx().map_or(Ok(Vec::new()), |encoder| encoder.relevance(query, texts))
    }

    fn tokenizing(&self) -> Option<&OnnxEncoder> {
        if let Source::Custom(_, Some(model)) = &self.0 { model.onnx() } else { self.onnx() }
    }

    fn onnx(&self) -> Option<&OnnxEncoder> {
        if let Source::Onnx(encoder) = &self.0 { Some(encoder) } else { None }
    }
}

/// Downloads for a model that was opened from a folder.
#[cfg(feature = "fetch")]
impl Model {
    /// Whether a fetch for [`Device::Auto`] would add the CUDA runtime. Word models run on the CPU
    /// alone, and take no notice of the device.
    pub(crate) fn lacks_cuda(&self) -> bool {
        self.location().is_some_and(onnx::fetch::lacks_cuda)
            && !self.clone().with_device(Device::Cuda).has_runtime()
    }

    /// Downloads ONNX Runtime for the model's device into the cache, unless the machine has it.
    pub(crate) fn fetch_runtime(&self, reporter: &Reporter) -> Result<()> {
        let Some(folder) = self.location() else { return Ok(()) };
        let device = self.onnx().map_or(Device::Cpu, |encoder| encoder.device);
        onnx::fetch::ensure_runtime(folder, device, reporter)
    }

    /// Writes the model and ONNX Runtime to one movable folder, which may be the model's own. The
    /// runtime is downloaded unless the cache has a copy.
    ///
    /// ```no_run
    /// use std::ops::ControlFlow;
    ///
    /// termbridge::Model::open("my-model")?.bundle("portable", |_| ControlFlow::Continue(()))?;
    /// # Ok::<(), termbridge::Error>(())
    /// ```
    pub fn bundle(
        &self,
        folder: impl AsRef<Path>,
        on_progress: impl Fn(Progress<'_>) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Result<()> {
        let encoder = self.onnx().ok_or_else(|| {
            let message =
                "only a sentence encoder's folder can be bundled; copy any other as it is";
            crate::Error::invalid(message)
        })?;
        let reporter = Reporter::new(on_progress);
        onnx::fetch::bundle(&encoder.folder, folder.as_ref(), encoder.device, &reporter)
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Model").field(&self.encoder().map_or("none", Encoder::name)).finish()
    }
}
