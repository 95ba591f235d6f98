//! How to create or open a [`Writer`](crate::Writer).

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use crate::encode::Model;
use crate::error::Result;
use crate::index::model::slot::ModelSource;
use crate::index::threads::Threads;
use crate::progress::{Progress, Reporter};
use crate::store::{Budget, Folder, ModelInfo};

const DEFAULT_MEMORY: usize = 1_000_000_000;

/// How to create or open a [`Writer`](crate::Writer).
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct WriterOptions {
    pub(crate) pairs: Option<Vec<[String; 2]>>,
    pub(crate) adapt: Option<bool>,
    pub(super) fast: Option<bool>,
    memory: Option<usize>,
    pub(super) overlaps: Vec<(Option<[String; 2]>, Option<f32>)>,
    pub(crate) replace: bool,
    pub(super) wait: Duration,
    pub(super) model: ModelSource,
    pub(super) progress: Reporter,
    pub(in crate::index) threads: Threads,
}

impl WriterOptions {
    /// Names a pair of languages whose ranking is prepared and stored, for both directions.
    ///
    /// If none is named, that is all pairs of up to four languages, or else each pair with the
    /// first language. Other pairs can still be looked up, more slowly.
    pub fn pair(mut self, a: impl AsRef<str>, b: impl AsRef<str>) -> WriterOptions {
        self.pairs.get_or_insert_default().push([a.as_ref().to_owned(), b.as_ref().to_owned()]);
        self
    }

    /// Whether the ranking learns from the index's own terms. The default is yes.
    pub fn adapt(mut self, adapt: bool) -> WriterOptions {
        self.adapt = Some(adapt);
        self
    }

    /// Whether a commit of very many new terms runs only the model's first layers, which takes
    /// about half the time and costs a little accuracy. The default is no. The index keeps the choice.
    ///
    /// The first such commit encodes a sample of its terms in full, and fits a *readout* from the
    /// early states to those vectors. The index stores it for later commits. A small index, and
    /// any model that [`Model::export`] did not convert, is encoded in full. Terms that already
    /// have a full vector keep it. Saying no to a fast index encodes all its terms again.
    pub fn fast(mut self, fast: bool) -> WriterOptions {
        self.fast = Some(fast);
        self
    }

    /// The bytes that a writer's large tables may take of the heap. Past that they go to temporary
    /// files beside the index. The default is 1 GB, and the index is the same with any.
    ///
    /// On top of the budget come the model, a few hundred bytes for each term, and what is held whole:
    /// pending concepts, one shard, a harvest's passages and the records that a repair reads.
    pub fn memory(mut self, bytes: usize) -> WriterOptions {
        self.memory = Some(bytes);
        self
    }

    pub(super) fn budget(&self, folder: &Folder) -> Budget {
        Budget::new(self.memory.unwrap_or(DEFAULT_MEMORY), folder.scratch_place().to_owned())
    }

    /// States the share, from 0 to 1, of the shorter list's terms that have a partner in the other,
    /// for every pair of languages. Confidence follows this share, and the index keeps it.
    ///
    /// With `None`, which a new index starts with, learning estimates the share from the lists.
    pub fn overlap(mut self, share: Option<f32>) -> WriterOptions {
        self.overlaps.push((None, share));
        self
    }

    /// States the [`overlap`](Self::overlap) of one pair, in both directions.
    pub fn pair_overlap(
        mut self,
        a: impl AsRef<str>,
        b: impl AsRef<str>,
        share: Option<f32>,
    ) -> WriterOptions {
        self.overlaps.push((Some([a.as_ref().to_owned(), b.as_ref().to_owned()]), share));
        self
    }

    /// Lets [`create`](Self::create) replace an index. The old one stays until the commit, and
    /// a directory that is not an index is never replaced.
    pub fn replace(mut self, replace: bool) -> WriterOptions {
        self.replace = replace;
        self
    }

    /// Waits so long for another writer to finish, before failing with
    /// [`Locked`](crate::ErrorKind::Locked). The default is not to wait.
    pub fn wait(mut self, longest: Duration) -> WriterOptions {
        self.wait = longest;
        self
    }

    /// Says where the index's model is now. Opening fails if this model did not build the index.
    pub fn model(mut self, model: Model) -> WriterOptions {
        self.model = ModelSource::Given(model);
        self
    }

    /// Calls `find` for the index's model when that is first needed.
    pub fn find_model(
        mut self,
        find: impl Fn(&ModelInfo) -> Result<Model> + Send + Sync + 'static,
    ) -> WriterOptions {
        self.model = ModelSource::Finder(Arc::new(find));
        self
    }

    /// Reports long work, from any thread. A `Break` cancels the commit and leaves the index as it was.
    pub fn progress(
        mut self,
        callback: impl Fn(Progress<'_>) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> WriterOptions {
        self.progress = Reporter::new(callback);
        self
    }

    /// Works on this pool instead of rayon's global one.
    pub fn thread_pool(mut self, pool: Arc<rayon::ThreadPool>) -> WriterOptions {
        self.threads = Threads(Some(pool));
        self
    }
}
