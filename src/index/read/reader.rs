//! Opening an index to read it.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, RwLock};

use super::snapshot::Snapshot;
use crate::encode::Model;
use crate::error::{IoContext, Result};
use crate::index::model::phrase_cache;
use crate::index::model::slot::{ModelSlot, ModelSource};
use crate::index::threads::Threads;
use crate::store::{Commit, Contents, Manifest, ModelInfo};

/// An index that is open for lookups.
///
/// Opening maps the files and reads almost nothing. The model loads at the first phrase that the
/// index does not hold. No write access is needed.
///
/// ```
/// # use termbridge::{Index, Model, Term, Writer};
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("wind.tb");
/// # let mut writer = Writer::create(&path, Model::none())?;
/// # writer.accept(Term::new("en", "hub")?, Term::new("fr", "moyeu")?)?;
/// # writer.commit()?;
/// let index = Index::open(&path)?;
/// let answer = index.snapshot().pair("en", "fr")?.lookup("hub")?;
/// assert_eq!(answer[0].term(), "moyeu");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Index {
    /// Absolute, in case the host changes its working directory.
    path: PathBuf,
    current: RwLock<Snapshot>,
    /// Keeps a slow reload from undoing a later one.
    reloading: Mutex<()>,
}

impl Index {
    /// Opens an index with the default [`OpenOptions`].
    ///
    /// ```
    /// # use termbridge::{Index, Model, Writer};
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("wind.tb");
    /// # Writer::create(&path, Model::none())?.commit()?;
    /// let index = Index::open(&path)?;
    /// println!("{} concepts", index.snapshot().concept_count());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn open(path: impl AsRef<Path>) -> Result<Index> {
        Index::options().open(path)
    }

    /// Whether the path holds an index, whole or damaged.
    pub fn exists(path: impl AsRef<Path>) -> bool {
        Contents::of(path.as_ref()).is_ok_and(|contents| contents == Contents::Index)
    }

    /// Starts choosing how to open an index.
    pub fn options() -> OpenOptions {
        OpenOptions::default()
    }

    /// The commit that was the latest when the index was opened or last [reloaded](Self::reload).
    /// The call costs a few reference counts.
    pub fn snapshot(&self) -> Snapshot {
        self.current.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Moves on to the latest commit, and returns whether that is a new one.
    ///
    /// A reload maps only the new files, and holds up no query. If nothing is new, only the
    /// manifest is read. Snapshots and pairs that were taken earlier do not change. A reload that
    /// fails leaves the index on its earlier commit.
    ///
    /// ```
    /// # use termbridge::{Index, Model, Term, Writer};
    /// # let folder = tempfile::tempdir()?;
    /// # let mut writer = Writer::create(folder.path().join("wind.tb"), Model::none())?;
    /// # writer.commit()?;
    /// let index = Index::open(folder.path().join("wind.tb"))?;
    /// writer.accept(Term::new("en", "hub")?, Term::new("fr", "moyeu")?)?;
    /// writer.commit()?;
    /// assert_eq!(index.snapshot().concept_count(), 0);
    ///
    /// assert!(index.reload()?);
    /// assert_eq!(index.snapshot().concept_count(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn reload(&self) -> Result<bool> {
        let _turn = self.reloading.lock().unwrap_or_else(PoisonError::into_inner);
        let Snapshot { commit: seen, threads, .. } = self.snapshot();
        if Manifest::read(&self.path)?.names_the_files_of(&seen.manifest) {
            return Ok(false);
        }
        let (commit, model) = self.latest()?;
        let latest = Snapshot { commit: Arc::new(commit), model, threads };
        *self.current.write().unwrap_or_else(PoisonError::into_inner) = latest;
        Ok(true)
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// The latest commit with its model, which the index itself does not move on to.
    pub(crate) fn latest(&self) -> Result<(Commit, Arc<ModelSlot>)> {
        let Snapshot { commit: seen, model, .. } = self.snapshot();
        let commit = Commit::open(&self.path, Some(&seen))?;
        let model = model.renewed(&commit.settings().model)?;
        Ok((commit, model))
    }

    /// Finds and loads the model now, so that a server fails at its start and not at a query.
    pub fn warm_up(&self) -> Result<()> {
        let model = self.snapshot().model;
        if model.encodes() { model.load() } else { Ok(()) }
    }
}

/// How to open an [`Index`].
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct OpenOptions {
    model: ModelSource,
    threads: Threads,
    phrase_cache: Option<usize>,
}

impl OpenOptions {
    /// Says where the model is now. Opening fails if this model did not build the index.
    pub fn model(mut self, model: Model) -> OpenOptions {
        self.model = ModelSource::Given(model);
        self
    }

    /// Calls `find` for the index's model when that is first needed.
    pub fn find_model(
        mut self,
        find: impl Fn(&ModelInfo) -> Result<Model> + Send + Sync + 'static,
    ) -> OpenOptions {
        self.model = ModelSource::Finder(Arc::new(find));
        self
    }

    /// Never loads a model. A phrase that the index does not hold is matched by its spelling.
    pub fn stored_terms_only(mut self) -> OpenOptions {
        self.model = ModelSource::Never;
        self
    }

    /// Sets how many unseen phrases keep their vectors, so that asking again does not run the
    /// model. Each takes a byte for each dimension, and about 100 more. The default is 4,096.
    pub fn phrase_cache(mut self, phrases: usize) -> OpenOptions {
        self.phrase_cache = Some(phrases);
        self
    }

    /// Runs batches on this pool instead of rayon's global one, and spreads the model's work for
    /// an expansion over it. A single lookup or expansion never starts the global pool.
    pub fn thread_pool(mut self, pool: Arc<rayon::ThreadPool>) -> OpenOptions {
        self.threads = Threads(Some(pool));
        self
    }

    /// Opens the index at `path`.
    pub fn open(self, path: impl AsRef<Path>) -> Result<Index> {
        let path = path.as_ref();
        let commit = Arc::new(Commit::open(path, None)?);
        let cached = self.phrase_cache.unwrap_or(phrase_cache::DEFAULT_CAPACITY);
        let model = ModelSlot::new(commit.settings().model.clone(), self.model, path)?;
        let model = Arc::new(model.with_cache(cached));
        Ok(Index {
            path: std::path::absolute(path).cannot("find", path)?,
            current: RwLock::new(Snapshot { commit, model, threads: self.threads }),
            reloading: Mutex::default(),
        })
    }
}
