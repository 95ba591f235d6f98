//! The flags that choose a model, and fetching on first use.

use std::path::{Path, PathBuf};

use indicatif::DecimalBytes;
use termbridge::{
    Device, Error, ErrorKind, Index, Model, ModelInfo, OpenOptions, Precision, Preset, Result,
    Snapshot, Writer, WriterOptions,
};

use crate::console::progress_bars;

// No doc comment: clap would make it the description of each command that flattens this.
#[derive(clap::Args)]
pub struct ModelArgs {
    /// The encoder: a preset, none for spelling alone, or a model folder
    #[arg(long, value_name = "labse|minilm|none|DIR")]
    model: Option<String>,
    /// Where to encode
    #[arg(long, value_name = "auto|cpu|cuda", default_value = "auto")]
    device: Device,
    /// The numbers to encode with [default: int8 on the CPU, fp16 on CUDA]
    #[arg(long, value_name = "int8|fp16|fp32")]
    precision: Option<Precision>,
}

impl ModelArgs {
    /// Opens an index with the model that `--model` names, or else with its own, which is looked
    /// for only when a phrase needs it.
    pub fn open_options(self, index: &Path, offline: bool) -> Result<OpenOptions> {
        Ok(match self.named(index, offline)? {
            Some(model) => Index::options().model(model),
            None => Index::options().find_model(self.finder(index.to_owned(), offline)),
        })
    }

    /// The same for a writer.
    pub fn writer_options(self, index: &Path, offline: bool) -> Result<WriterOptions> {
        let options = Writer::options().progress(progress_bars());
        Ok(match self.named(index, offline)? {
            Some(model) => options.model(model),
            None => options.find_model(self.finder(index.to_owned(), offline)),
        })
    }

    /// The model that `--model` names, or else the index's own.
    pub fn of_index(&self, index: &Path, snapshot: &Snapshot, offline: bool) -> Result<Model> {
        match snapshot.model().filter(|_| !self.is_named()) {
            Some(info) => self.find(info, index, offline),
            None => self.resolve("none", offline),
        }
    }

    pub fn is_named(&self) -> bool {
        self.model.is_some()
    }

    fn named(&self, index: &Path, offline: bool) -> Result<Option<Model>> {
        self.device.check()?;
        let Some(name) = &self.model else { return Ok(None) };
        // A wrong preset is refused before gigabytes of it are fetched.
        if name.parse::<Preset>().is_ok_and(|preset| preset.cached().is_err())
            && let Ok(opened) = Index::open(index)
            && let Some(own) = opened.snapshot().model().filter(|own| own.name() != name)
        {
            let (index, own) = (index.display(), own.name());
            let message = format!(
                "{index} was built with the model {own}, not with {name}; leave out --model"
            );
            return Err(Error::new(ErrorKind::ModelMismatch, message));
        }
        self.resolve(name, offline).map(Some)
    }

    fn finder(
        self,
        index: PathBuf,
        offline: bool,
    ) -> impl Fn(&ModelInfo) -> Result<Model> + Send + Sync {
        move |info| self.find(info, &index, offline)
    }

    /// Takes the index's model from where it is, or fetches it if it is a preset.
    fn find(&self, info: &ModelInfo, index: &Path, offline: bool) -> Result<Model> {
        match info.locate(index) {
            Ok(model) => {
                let folder = model.location().map(Path::to_string_lossy);
                self.resolve(folder.as_deref().unwrap_or(info.name()), offline)
            }
            Err(_) if info.name().parse::<Preset>().is_ok() => self.resolve(info.name(), offline),
            Err(error) => Err(error),
        }
    }

    /// The chosen model, or else `default`, with whatever it lacks fetched unless `offline`.
    pub fn resolve(&self, default: &str, offline: bool) -> Result<Model> {
        let name = self.model.as_deref().unwrap_or(default);
        if name == "none" {
            return Ok(Model::none());
        }
        let mut model = obtain(name, self.device, offline)?;
        if let Some(precision) = self.precision {
            model = model.with_precision(precision);
        }
        let device = model.device()?;
        if self.device == Device::Auto {
            eprintln!("Device: {device}");
        }
        Ok(model.with_device(device))
    }
}

/// A preset or a model folder, with a runtime for the device.
pub(super) fn obtain(name: &str, device: Device, offline: bool) -> Result<Model> {
    device.check()?;
    let model = match name.parse::<Preset>() {
        Ok(preset) => match preset.cached() {
            Err(_) if !offline => {
                announce(&preset);
                preset.with_device(device).progress(progress_bars()).fetch()
            }
            cached => cached,
        },
        Err(_) => open(name),
    };
    let model = model?.with_device(device);
    let flag = if device == Device::Cuda { " --device cuda" } else { "" };
    ensure_runtime(&model, offline, &format!("{name}{flag}"))?;
    Ok(model)
}

pub(super) fn open(name: &str) -> Result<Model> {
    if !Path::new(name).exists() {
        let message = format!("there is no model {name:?}; name labse, minilm or a model folder");
        return Err(Error::new(ErrorKind::ModelMissing, message));
    }
    Model::open(name)
}

pub(super) fn announce(preset: &Preset) {
    let (name, size) = (preset.name(), DecimalBytes(preset.download_size()));
    eprintln!("Fetching the model {name} ({size}), and ONNX Runtime if it is missing");
}

/// `fetch_arguments` are those with which `model fetch` would get the runtime.
pub(super) fn ensure_runtime(model: &Model, offline: bool, fetch_arguments: &str) -> Result<()> {
    if model.has_runtime() {
        return Ok(());
    }
    if offline {
        let message = format!(
            "ONNX Runtime is not on this machine, and --offline forbids a download; run \
             `termbridge model fetch {fetch_arguments}`, or point ORT_DYLIB_PATH at the library"
        );
        return Err(Error::new(ErrorKind::ModelMissing, message));
    }
    eprintln!("Fetching ONNX Runtime");
    model.fetch_runtime(progress_bars())
}
