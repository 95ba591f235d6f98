//! How to create or open a [`Writer`].

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use super::model_slot::{self, ModelSlot, ModelSource};
use super::{Threads, Writer};
use crate::encode::Model;
use crate::error::{Error, Result};
use crate::progress::{Progress, Reporter};
use crate::store::{Commit, Folder, ModelInfo, Settings};
use crate::term::Lang;

/// How to create or open a [`Writer`].
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct WriterOptions {
    pairs: Option<Vec<[String; 2]>>,
    adapt: Option<bool>,
    replace: bool,
    pub(super) model: ModelSource,
    pub(super) progress: Reporter,
    pub(super) threads: Threads,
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

    /// Lets [`create`](Self::create) replace an index. The old one stays until the commit, and
    /// a directory that is not an index is never replaced.
    pub fn replace(mut self, replace: bool) -> WriterOptions {
        self.replace = replace;
        self
    }

    /// Says where the index's model is now. Opening fails if it is another.
    pub fn model(mut self, model: Model) -> WriterOptions {
        self.model = ModelSource::Given(model);
        self
    }

    /// Leaves it to `find` to supply the index's model when one is first needed.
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

    /// Starts a new index. It appears at `path` with its first commit.
    pub fn create(self, path: impl AsRef<Path>, model: Model) -> Result<Writer> {
        let folder = Folder::create(path.as_ref(), self.replace)?;
        let commit = Commit::empty(folder.path(), Settings::default());
        self.start(folder, commit, Some(model), path.as_ref())
    }

    /// Opens an index to change it. Its pairs and its choice of learning stay unless they are set here.
    pub fn open(self, path: impl AsRef<Path>) -> Result<Writer> {
        let folder = Folder::open(path.as_ref())?;
        let commit = Commit::open(folder.path(), None)?;
        self.start(folder, commit, None, path.as_ref())
    }

    /// Opens an index to give it another model. The next commit encodes every stored term with
    /// it, and keeps all concepts and decisions. Passages must be harvested again.
    pub fn rebuild(self, path: impl AsRef<Path>, model: Model) -> Result<Writer> {
        let folder = Folder::open(path.as_ref())?;
        let commit = Commit::open(folder.path(), None)?;
        self.start(folder, commit, Some(model), path.as_ref())
    }

    pub(super) fn start(
        self,
        folder: Folder,
        commit: Commit,
        new_model: Option<Model>,
        shown: &Path,
    ) -> Result<Writer> {
        let was = commit.settings();
        let mut settings = Settings {
            model: new_model.as_ref().map_or(was.model.clone(), model_slot::describe),
            pairs: self.parsed_pairs()?.or(was.pairs.clone()),
            adapt: self.adapt.unwrap_or(was.adapt),
            general_centre: was.general_centre.clone(),
        };
        let is_stale = |_: &mut _| !model_slot::is_same(&settings.model, &was.model);
        let lacks_centre = settings.general_centre.take_if(is_stale).is_some();
        let source = new_model.map_or(self.model.clone(), ModelSource::Given);
        let model = ModelSlot::new(settings.model.clone(), source, shown)?;
        let mut writer = Writer::new(folder, commit, settings, model, self);
        writer.serves_search = lacks_centre;
        Ok(writer)
    }

    fn parsed_pairs(&self) -> Result<Option<Vec<[Lang; 2]>>> {
        let parse =
            |[a, b]: &[String; 2]| match [a.parse::<Lang>()?.base(), b.parse::<Lang>()?.base()] {
                [a, b] if a == b => Err(Error::invalid(format!(
                    "a pair needs two languages, and {a} is given twice; mend --pairs"
                ))),
                pair => Ok(pair),
            };
        self.pairs.as_ref().map(|pairs| pairs.iter().map(parse).collect()).transpose()
    }
}
