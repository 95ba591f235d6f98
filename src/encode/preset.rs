//! The models that termbridge knows by name.

#[cfg(feature = "fetch")]
use std::ops::ControlFlow;
#[cfg(feature = "fetch")]
use std::path::Path;
use std::path::PathBuf;
use std::str::FromStr;

use super::model::Model;
#[cfg(feature = "fetch")]
use super::onnx::fetch;
use super::onnx::pins::{self, PinnedModel};
use super::onnx::{Device, ModelFolder, Precision, cache, missing};
use crate::error::{Error, Result};
#[cfg(feature = "fetch")]
use crate::progress::{Progress, Reporter};
use crate::remedy::Remedy;

/// A model that termbridge knows by name, and may have to download. Get a preset from
/// [`Model::labse`] or [`Model::minilm`], or parse its name.
///
/// ```no_run
/// let model = termbridge::Model::minilm().cached()?;
/// # Ok::<(), termbridge::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Preset {
    pinned: &'static PinnedModel,
    device: Device,
    precision: Option<Precision>,
    #[cfg(feature = "fetch")]
    reporter: Reporter,
}

impl Preset {
    fn new(pinned: &'static PinnedModel) -> Preset {
        Preset {
            pinned,
            device: Device::Cpu,
            precision: None,
            #[cfg(feature = "fetch")]
            reporter: Reporter::default(),
        }
    }

    /// Every preset that gives vectors.
    pub fn all() -> impl Iterator<Item = Preset> {
        [Model::labse(), Model::minilm()].into_iter()
    }

    /// The short name, such as `labse`.
    pub fn name(&self) -> &str {
        self.pinned.name
    }

    /// The model's name on Hugging Face.
    pub fn repository(&self) -> &str {
        self.pinned.repository
    }

    /// Sets the model's device, and so the runtime and the precision that are fetched. The default is the CPU.
    pub fn with_device(self, device: Device) -> Preset {
        Preset { device, ..self }
    }

    /// Sets the model's precision. The default is the device's fastest, and a fetch keeps no other on
    /// disk, so the first fetch with another precision downloads the model again.
    ///
    /// ```no_run
    /// use termbridge::{Model, Precision};
    ///
    /// let exact = Model::minilm().with_precision(Precision::Fp32).fetch()?;
    /// # Ok::<(), termbridge::Error>(())
    /// ```
    pub fn with_precision(self, precision: Precision) -> Preset {
        Preset { precision: Some(precision), ..self }
    }

    /// Opens the model from the cache, and never uses the network.
    pub fn cached(&self) -> Result<Model> {
        let folder = self.cached_folder()?;
        if let Some(precision) = self.precision.filter(|&asked| !folder.has(&[asked])) {
            let (name, path) = (self.name(), folder.path.display());
            let message = format!(
                "the model {name} in {path} lacks {precision}, which takes a download; fetch it"
            );
            return Err(missing(message).with_remedy(Remedy::Precision(precision.to_string())));
        }
        Ok(self.model(folder))
    }

    pub(super) fn cached_folder(&self) -> Result<ModelFolder> {
        let (name, path) = (self.name(), self.cache_path()?);
        ModelFolder::open(&path).map_err(|_| {
            let path = path.display();
            missing(format!("there is no whole copy of the model {name} in {path}; fetch it"))
                .with_remedy(Remedy::Fetch { model: name.to_owned(), cuda: false })
        })
    }

    fn cache_path(&self) -> Result<PathBuf> {
        Ok(cache::root()?.join("models").join(self.name()))
    }

    fn model(&self, folder: ModelFolder) -> Model {
        let model = Model::in_folder(folder).with_device(self.device);
        self.precision.into_iter().fold(model, Model::with_precision)
    }
}

#[cfg(feature = "fetch")]
impl Preset {
    /// Reports downloads and conversion to the callback, which can cancel them.
    pub fn progress(
        self,
        callback: impl Fn(Progress<'_>) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Preset {
        Preset { reporter: Reporter::new(callback), ..self }
    }

    /// The number of bytes that the first fetch downloads, not counting ONNX Runtime.
    pub fn download_size(&self) -> u64 {
        self.pinned.files.iter().map(|file| file.size).sum()
    }

    /// Opens the model from the cache. If the model or ONNX Runtime is missing there, this call
    /// first downloads what is missing, and converts the model. An interrupted fetch is resumed,
    /// and a fetch in another process is waited for.
    ///
    /// ```no_run
    /// let model = termbridge::Model::minilm().fetch()?;
    /// # Ok::<(), termbridge::Error>(())
    /// ```
    pub fn fetch(&self) -> Result<Model> {
        let path = self.cache_path()?;
        fetch::ensure_runtime(&path, self.device, &self.reporter)?;
        self.ensure_in(&path).map(|folder| self.model(folder))
    }

    fn ensure_in(&self, folder: &Path) -> Result<ModelFolder> {
        fetch::ensure_model(self.pinned, self.precisions(), folder, &self.reporter)
    }

    fn precisions(&self) -> &'static [Precision] {
        self.device.stored_precisions(self.precision)
    }

    /// The copy in the cache, if a fetch would add nothing to it.
    pub(crate) fn fetched(&self) -> Option<ModelFolder> {
        self.cached_folder().ok().filter(|folder| folder.has(self.precisions()))
    }

    /// Writes the model and ONNX Runtime to one movable folder, for [`Model::open`] on a machine
    /// with no network. Whatever the cache has is copied from there. The rest is downloaded
    /// straight to the folder, which keeps the precisions that it has.
    ///
    /// ```no_run
    /// termbridge::Model::minilm().fetch_to("portable")?;
    /// // On the other machine:
    /// let model = termbridge::Model::open("portable")?;
    /// # Ok::<(), termbridge::Error>(())
    /// ```
    pub fn fetch_to(&self, folder: impl AsRef<Path>) -> Result<Model> {
        let target = folder.as_ref();
        let held = fetch::installed(self.pinned, target);
        let kept =
            Vec::from_iter(held.iter().flat_map(|held| held.manifest.graphs.keys().copied()));
        let cached = self.fetched().filter(|cached| cached.has(&kept));
        let source = cached.map_or_else(|| self.ensure_in(target), Ok)?;
        fetch::bundle(&source, target, self.device, &self.reporter)?;
        ModelFolder::open(target).map(|folder| self.model(folder))
    }
}

impl FromStr for Preset {
    type Err = Error;

    fn from_str(name: &str) -> Result<Preset> {
        let mut presets = Preset::all().chain([Model::mmarco()]);
        presets.find(|preset| preset.name() == name).ok_or_else(|| {
            Error::invalid(format!("{name:?} is not a preset model; write labse or minilm"))
        })
    }
}

impl Model {
    /// LaBSE, the more accurate preset: 768 dimensions, a download of 1.9 GB.
    pub fn labse() -> Preset {
        Preset::new(&pins::LABSE)
    }

    /// Multilingual MiniLM, the smaller and faster preset: 384 dimensions, a download of 480 MB.
    pub fn minilm() -> Preset {
        Preset::new(&pins::MINILM)
    }

    /// The multilingual MiniLM for a [`CrossEncoder`](crate::CrossEncoder), a download of 490 MB. It
    /// gives no vectors, so it builds no index.
    pub fn mmarco() -> Preset {
        Preset::new(&pins::MMARCO)
    }
}
