//! The flags that choose a model.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use rayon::ThreadPoolBuilder;
use termbridge::{
    CrossEncoder, Device, Index, Model, ModelFinder, ModelInfo, OpenOptions, Precision, Result,
    Snapshot, Writer, WriterOptions,
};

use crate::print;

/// How long to wait for another writer: long enough for a server's commit, and too short to look
/// like a hang.
const LOCK_WAIT: Duration = Duration::from_secs(3);

#[derive(Clone, clap::Args)]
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
    #[arg(from_global)]
    offline: bool,
    #[arg(skip)]
    is_unwanted: bool,
}

impl ModelArgs {
    pub fn is_named(&self) -> bool {
        self.model.is_some()
    }

    /// These flags for a search. `--model none` then leaves the index's model alone, and an index that
    /// was prepared to do without its model has none downloaded.
    pub fn for_search(mut self, index: &Path) -> Result<ModelArgs> {
        self.is_unwanted = self.model.take_if(|name| name == "none").is_some();
        let is_prepared = Index::open(index)?.snapshot().prepared_languages().next().is_some();
        self.offline |= is_prepared && !self.is_named();
        Ok(self)
    }

    /// The model that `--model` names, or else `default`.
    pub fn resolve(&self, default: &str) -> Result<Model> {
        self.settle(self.finder().named(self.model.as_deref().unwrap_or(default))?)
    }

    /// The model that `--model` names, or else the index's own.
    pub fn of_index(&self, index: &Path, snapshot: &Snapshot) -> Result<Model> {
        match snapshot.model().filter(|_| !self.is_named()) {
            Some(info) => self.later(index)(info),
            None => self.resolve("none"),
        }
    }

    /// The cross-encoder of a name, on the chosen device and on every core.
    pub fn cross_encoder(&self, name: &str) -> Result<CrossEncoder> {
        let reranker = CrossEncoder::new(self.finder().named(name)?)?;
        Ok(match ThreadPoolBuilder::new().build() {
            Ok(pool) => reranker.thread_pool(Arc::new(pool)),
            Err(_) => reranker,
        })
    }

    /// Opens an index for one caller, whose queries may use every core.
    pub fn snapshot(&self, index: &Path) -> Result<Snapshot> {
        // Without a pool of its own, the library encodes the words of one query on one core.
        let mut options = self.open_options(index)?;
        if let Ok(pool) = ThreadPoolBuilder::new().build() {
            options = options.thread_pool(Arc::new(pool));
        }
        Ok(options.open(index)?.snapshot())
    }

    /// The options that read an index with the model that `--model` names. Without that flag, the
    /// index's own model is looked for when a phrase first needs it.
    pub fn open_options(&self, index: &Path) -> Result<OpenOptions> {
        let options = Index::options();
        Ok(match self.named_for(index)? {
            Some(model) => options.model(model),
            None if self.is_unwanted => options.stored_terms_only(),
            None => options.find_model(self.later(index)),
        })
    }

    /// The options that write an index with the model that `--model` names, or else with its own.
    pub fn writer_options(&self, index: &Path) -> Result<WriterOptions> {
        Ok(self.writer_options_with(self.named_for(index)?, index))
    }

    /// Opens an index, or makes one with labse unless `--model` names another.
    pub fn open_or_create(
        &self,
        index: &Path,
        configure: impl FnOnce(WriterOptions) -> WriterOptions,
    ) -> Result<Writer> {
        let named = self.named_for(index)?;
        let options = configure(self.writer_options_with(named.clone(), index));
        options.open_or_create(index, || named.map_or_else(|| self.resolve("labse"), Ok))
    }

    fn writer_options_with(&self, named: Option<Model>, index: &Path) -> WriterOptions {
        let options = writer_options().find_model(self.later(index));
        if let Some(model) = named { options.model(model) } else { options }
    }

    fn named_for(&self, index: &Path) -> Result<Option<Model>> {
        self.device.check()?;
        let find = |name: &String| self.settle(self.finder().named_for(name, index)?);
        self.model.as_ref().map(find).transpose()
    }

    fn later(&self, index: &Path) -> impl Fn(&ModelInfo) -> Result<Model> + Send + Sync + use<> {
        let (args, index) = (self.clone(), index.to_owned());
        move |info| args.settle(args.finder().of_index(info, &index)?)
    }

    fn finder(&self) -> ModelFinder {
        let finder = finder(self.device, self.offline);
        if let Some(precision) = self.precision { finder.precision(precision) } else { finder }
    }

    fn settle(&self, model: Model) -> Result<Model> {
        let is_open = self.device == Device::Auto && model.encoder().is_some();
        if is_open { settle_device(model) } else { Ok(model) }
    }
}

pub fn writer_options() -> WriterOptions {
    Writer::options().wait(LOCK_WAIT).progress(print::progress_bars())
}

pub fn finder(device: Device, offline: bool) -> ModelFinder {
    ModelFinder::default().device(device).download(!offline).progress(print::download_bars())
}

/// Says which device the model chooses.
pub fn settle_device(model: Model) -> Result<Model> {
    report!("Device: {}", model.device()?);
    Ok(model)
}
