//! Gets a model by its name, or as an index records it.

use std::ops::ControlFlow;
use std::path::Path;

use crate::encode::{Device, Model, Precision, Preset};
use crate::error::{Error, ErrorKind, Result};
use crate::progress::{Progress, Reporter, Stage};
use crate::remedy::Remedy;
use crate::store::{Manifest, ModelInfo};

/// Turns a name into a [`Model`] that is ready to load. If downloads are allowed, the finder
/// fetches what is missing.
///
/// ```no_run
/// use termbridge::{Index, ModelFinder, Writer};
///
/// let finder = ModelFinder::default().download(true);
/// Writer::create("wind.tb", finder.named("minilm")?)?.commit()?;
/// let index = Index::options().find_model(move |info| finder.of_index(info, "wind.tb")).open("wind.tb")?;
/// # Ok::<(), termbridge::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct ModelFinder {
    device: Device,
    precision: Option<Precision>,
    download: bool,
    progress: Reporter,
}

impl Default for ModelFinder {
    fn default() -> ModelFinder {
        let progress = Reporter::default();
        ModelFinder { device: Device::Cpu, precision: None, download: false, progress }
    }
}

impl ModelFinder {
    /// Sets where models encode. The default is the CPU.
    pub fn device(self, device: Device) -> ModelFinder {
        ModelFinder { device, ..self }
    }

    /// Sets the numbers that models encode with. The default is the device's fastest.
    pub fn precision(self, precision: Precision) -> ModelFinder {
        ModelFinder { precision: Some(precision), ..self }
    }

    /// Whether a preset or ONNX Runtime may be downloaded. The default is no.
    pub fn download(self, download: bool) -> ModelFinder {
        ModelFinder { download, ..self }
    }

    /// Reports downloads, each after one report of [`Stage::Fetch`]. A `Break` cancels them.
    pub fn progress(
        self,
        callback: impl Fn(Progress<'_>) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> ModelFinder {
        ModelFinder { progress: Reporter::new(callback), ..self }
    }

    /// The model of a name: a [`Preset`]'s, `none`, or the path of a model folder.
    pub fn named(&self, name: &str) -> Result<Model> {
        if name == "none" {
            return Ok(Model::none());
        }
        self.device.check()?;
        let model = match name.parse::<Preset>() {
            Ok(preset) => self.preset(preset)?,
            Err(_) if Path::new(name).exists() => Model::open(name)?,
            Err(_) => {
                let message =
                    format!("there is no model {name:?}; name labse, minilm or a model folder");
                return Err(Error::new(ErrorKind::ModelMissing, message));
            }
        };
        let mut model = model.with_device(self.device);
        if let Some(precision) = self.precision {
            model = model.with_precision(precision);
        }
        self.require_runtime(&model, name).map(|()| model)
    }

    /// The model of a [name](Self::named), for use with an index. A preset that did not build the
    /// index is refused before any download.
    pub fn named_for(&self, name: &str, index: impl AsRef<Path>) -> Result<Model> {
        if name.parse::<Preset>().is_ok_and(|preset| preset.cached().is_err())
            && let Ok(manifest) = Manifest::read(index.as_ref())
            && let Some(own) = manifest.settings.model.filter(|own| own.name() != name)
        {
            let (index, own) = (index.as_ref().display(), own.name());
            let message = format!(
                "{index} was built with the model {own}, not with {name}; name no model, or that one"
            );
            return Err(Error::new(ErrorKind::ModelMismatch, message).with_remedy(Remedy::Model));
        }
        self.named(name)
    }

    /// The model that an index was built with. The finder [locates](ModelInfo::locate) the model on
    /// this machine, and otherwise takes the preset of the same name.
    pub fn of_index(&self, info: &ModelInfo, index: impl AsRef<Path>) -> Result<Model> {
        let cached = info.name().parse().and_then(|preset: Preset| preset.cached());
        match info.locate(index) {
            // By its name, a preset can be given a precision that it lacks.
            Ok(model) if cached.is_ok_and(|own| own.location() == model.location()) => {
                self.named(info.name())
            }
            Ok(model) => self.named(model.location().and_then(Path::to_str).unwrap_or(info.name())),
            Err(_) if info.name().parse::<Preset>().is_ok() => self.named(info.name()),
            Err(error) => Err(error),
        }
    }

    fn preset(&self, preset: Preset) -> Result<Model> {
        let preset = self
            .precision
            .into_iter()
            .fold(preset.with_device(self.device), Preset::with_precision);
        if !self.download || preset.fetched().is_some() {
            return preset.cached();
        }
        let subject = format!("the model {}", preset.name());
        self.progress.start(Stage::Fetch, &subject, Some(preset.download_size()))?;
        let can_do_without = self.device == Device::Auto && self.precision.is_none();
        match preset.clone().progress(self.progress.callback()).fetch() {
            // The CPU's precision may be there, though the GPU's cannot be fetched.
            Err(error) if can_do_without && error.kind() != ErrorKind::Cancelled => {
                preset.cached().or(Err(error))
            }
            fetched => fetched,
        }
    }

    fn require_runtime(&self, model: &Model, name: &str) -> Result<()> {
        let wants_cuda = self.download && self.device == Device::Auto && model.lacks_cuda();
        if !wants_cuda && model.has_runtime() {
            return Ok(());
        }
        if !self.download {
            let message = "ONNX Runtime is not on this machine, and downloads are off; point \
                           ORT_DYLIB_PATH at the library, or fetch it";
            let remedy =
                Remedy::Fetch { model: name.to_owned(), cuda: self.device == Device::Cuda };
            return Err(Error::new(ErrorKind::ModelMissing, message).with_remedy(remedy));
        }
        self.progress.start(Stage::Fetch, "ONNX Runtime", None)?;
        model.fetch_runtime(&self.progress)
    }
}
