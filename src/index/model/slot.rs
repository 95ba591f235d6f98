//! The index's model: found when it is first needed, and refused if it did not build the index.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use super::phrase_cache::PhraseCache;
use crate::encode::Model;
use crate::error::{Error, ErrorKind, Result};
use crate::math::Vector;
use crate::remedy::Remedy;
use crate::store::ModelInfo;
use crate::term::Lang;

/// How long searches leave alone a model that could not be loaded. Trying may take seconds.
const RETRY: Duration = Duration::from_secs(60);

type Finder = dyn Fn(&ModelInfo) -> Result<Model> + Send + Sync;

/// Where the model comes from.
#[derive(Clone, Default)]
pub(crate) enum ModelSource {
    /// Where the index records that the model was, or the cache.
    #[default]
    Recorded,
    Given(Model),
    Finder(Arc<Finder>),
    Never,
}

impl fmt::Debug for ModelSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            ModelSource::Given(model) => model.fmt(f),
            ModelSource::Recorded => f.write_str("Recorded"),
            ModelSource::Finder(_) => f.write_str("Finder"),
            ModelSource::Never => f.write_str("Never"),
        }
    }
}

#[derive(Debug)]
pub(crate) struct ModelSlot {
    pub info: Option<ModelInfo>,
    source: ModelSource,
    index: PathBuf,
    found: OnceLock<Model>,
    cache: PhraseCache,
    loading: Mutex<Loading>,
}

#[derive(Debug, Default)]
enum Loading {
    #[default]
    Untried,
    Done,
    Failed(Instant, ErrorKind, String),
}

impl ModelSlot {
    pub fn new(info: Option<ModelInfo>, source: ModelSource, index: &Path) -> Result<ModelSlot> {
        let (index, cache) = (index.to_owned(), PhraseCache::new(0));
        let slot = ModelSlot {
            info,
            source,
            index,
            found: OnceLock::new(),
            cache,
            loading: Mutex::default(),
        };
        if let ModelSource::Given(model) = &slot.source {
            slot.verify(model)?;
        }
        Ok(slot)
    }

    /// Remembers the vectors of so many queries.
    pub fn with_cache(self, capacity: usize) -> ModelSlot {
        ModelSlot { cache: PhraseCache::new(capacity), ..self }
    }

    /// The slot for a later commit, which keeps what is loaded unless the model has changed.
    pub fn renewed(self: Arc<Self>, info: &Option<ModelInfo>) -> Result<Arc<ModelSlot>> {
        if is_same(&self.info, info) {
            return Ok(self);
        }
        let slot = ModelSlot::new(info.clone(), self.source.clone(), &self.index)?;
        Ok(Arc::new(slot.with_cache(self.cache.capacity)))
    }

    /// A slot for the same index that never gives the model.
    pub fn never(&self) -> ModelSlot {
        let (info, index, cache) = (self.info.clone(), self.index.clone(), PhraseCache::new(0));
        ModelSlot {
            info,
            source: ModelSource::Never,
            index,
            found: OnceLock::new(),
            cache,
            loading: Mutex::default(),
        }
    }

    /// Whether a new phrase can be given a vector, as far as is known without trying.
    pub fn encodes(&self) -> bool {
        self.info.is_some() && !matches!(self.source, ModelSource::Never)
    }

    /// Finds and loads the model.
    pub fn load(&self) -> Result<()> {
        let outcome = self.get().and_then(|model| model.warm_up());
        match &outcome {
            Ok(()) => *self.loading() = Loading::Done,
            Err(error) if error.kind() == ErrorKind::Cancelled => {}
            Err(error) => {
                *self.loading() = Loading::Failed(Instant::now(), error.kind(), error.to_string())
            }
        }
        outcome
    }

    /// As [`load`](Self::load), but a recent failure is only repeated. One caller tries again when it is time.
    pub fn load_for_search(&self) -> Result<()> {
        match &mut *self.loading() {
            Loading::Done => return Ok(()),
            Loading::Failed(since, kind, cause) if since.elapsed() < RETRY => {
                return Err(Error::new(*kind, cause.clone()));
            }
            Loading::Failed(since, ..) => *since = Instant::now(),
            Loading::Untried => {}
        }
        self.load()
    }

    /// Whether the last attempt to load the model failed.
    #[cfg(feature = "serve")]
    pub fn has_failed(&self) -> bool {
        matches!(*self.loading(), Loading::Failed(..))
    }

    fn loading(&self) -> MutexGuard<'_, Loading> {
        self.loading.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A vector for each phrase of a query. With no phrase, the model is not even looked for.
    pub fn encode(&self, lang: &Lang, phrases: &[&str]) -> Result<Vec<Option<Vector>>> {
        let model = (!phrases.is_empty()).then(|| self.get()).transpose()?;
        match model.as_ref().and_then(Model::encoder) {
            Some(encoder) => self.cache.encode(encoder, lang, phrases),
            None => Ok(vec![None; phrases.len()]),
        }
    }

    pub fn get(&self) -> Result<Model> {
        let Some(info) = &self.info else { return Ok(Model::none()) };
        if let Some(model) = self.found.get() {
            return Ok(model.clone());
        }
        let model = match &self.source {
            ModelSource::Given(model) => model.clone(),
            ModelSource::Finder(find) => find(info)?,
            ModelSource::Recorded => info.locate(&self.index)?,
            ModelSource::Never => {
                let message =
                    "the index was opened for stored terms only; open it without that option";
                return Err(Error::new(ErrorKind::ModelMissing, message));
            }
        };
        self.verify(&model)?;
        // Two threads may both get here. A model is lazy, so the one that is dropped cost nothing.
        Ok(self.found.get_or_init(|| model).clone())
    }

    fn verify(&self, model: &Model) -> Result<()> {
        let given = describe(model);
        if is_same(&given, &self.info) {
            return Ok(());
        }
        let message = format!(
            "{} was built with {}, not with {}; use the same, or build it again for the new one",
            self.index.display(),
            name(&self.info),
            name(&given),
        );
        Err(Error::new(ErrorKind::ModelMismatch, message).with_remedy(Remedy::Build))
    }
}

pub(crate) fn name(info: &Option<ModelInfo>) -> String {
    match info {
        Some(info) => format!("the model {} ({:.12})", info.name, info.fingerprint),
        None => "no model".to_owned(),
    }
}

/// Whether two models give the same vectors, whatever their names and places.
pub(crate) fn is_same(a: &Option<ModelInfo>, b: &Option<ModelInfo>) -> bool {
    let [a, b] = [a, b].map(|info| info.as_ref().map(|own| (&own.fingerprint, own.dimensions)));
    a == b
}

pub(crate) fn describe(model: &Model) -> Option<ModelInfo> {
    let encoder = model.encoder()?;
    let location = model.location().and_then(|folder| std::path::absolute(folder).ok());
    Some(ModelInfo {
        name: encoder.name().to_owned(),
        fingerprint: encoder.fingerprint().to_owned(),
        dimensions: encoder.dimensions(),
        location: location.and_then(|folder| folder.to_str().map(str::to_owned)),
    })
}

impl ModelInfo {
    /// Finds the model without the network: in the recorded folder, in the cache, or in a folder of
    /// the same name beside the index.
    pub fn locate(&self, index: impl AsRef<Path>) -> Result<Model> {
        let find = |hint: Option<&Path>| Model::locate(&self.name, &self.fingerprint, hint);
        let folder_name = self.location().and_then(Path::file_name);
        let beside = folder_name.map(|name| index.as_ref().join("..").join(name));
        find(self.location()).or_else(|error| find(beside.as_deref()).map_err(|_| error))
    }
}
