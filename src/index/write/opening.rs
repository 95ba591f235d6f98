//! Creating and opening an index to write to it.

use std::path::Path;
use std::time::{Duration, Instant};

use super::options::WriterOptions;
use super::writer::Writer;
use crate::encode::Model;
use crate::error::{Error, ErrorKind, Result};
use crate::index::Index;
use crate::index::model::slot::{self, ModelSlot, ModelSource};
use crate::remedy::Remedy;
use crate::store::{Commit, Folder, Settings, StatedOverlap};
use crate::term::Lang;

/// Well under the pause that a server leaves between its commits.
const LOCK_RETRY: Duration = Duration::from_millis(2);

impl WriterOptions {
    /// Starts a new index, which appears at `path` with its first commit.
    pub fn create(self, path: impl AsRef<Path>, model: Model) -> Result<Writer> {
        let folder = self.in_turn(|| Folder::create(path.as_ref(), self.replace))?;
        let commit = Commit::empty(folder.path(), Settings::default());
        self.start(folder, commit, Some(model), path.as_ref())
    }

    /// Opens an index to change it. Its pairs, stated overlaps and choices of learning and speed
    /// stay unless they are set here.
    pub fn open(self, path: impl AsRef<Path>) -> Result<Writer> {
        self.open_with(path.as_ref(), None)
    }

    /// Opens a writer on an index that is being read, at its latest commit.
    ///
    /// The writer shares the reader's files and model, so it is cheap enough to open for each
    /// change and to drop afterwards. That leaves other writers their turn.
    ///
    /// ```
    /// # use termbridge::{Index, Model, Term, Writer};
    /// # let folder = tempfile::tempdir()?;
    /// # Writer::create(folder.path(), Model::none())?.commit()?;
    /// let index = Index::open(folder.path())?;
    /// let mut writer = Writer::options().attach(&index)?;
    /// writer.accept(Term::new("en", "hub")?, Term::new("fr", "moyeu")?)?;
    /// writer.commit_without_learning()?;
    /// assert!(index.reload()?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn attach(self, index: &Index) -> Result<Writer> {
        let folder = self.in_turn(|| Folder::open(index.path()))?;
        let (commit, model) = index.latest()?;
        let settings = self.settings(commit.settings(), None)?;
        Ok(Writer::new(folder, commit, settings, model, self))
    }

    /// [Opens](Self::open) the index at `path` or, if there is none, [creates](Self::create) one
    /// with the model that `new_model` gives.
    pub fn open_or_create(
        self,
        path: impl AsRef<Path>,
        new_model: impl FnOnce() -> Result<Model>,
    ) -> Result<Writer> {
        if Index::exists(&path) { self.open(path) } else { self.create(path, new_model()?) }
    }

    /// Opens an index to change its model. The next commit encodes every stored term with the new
    /// model, and keeps all concepts and decisions. It [drops](crate::CommitReport::losses)
    /// any passages.
    pub fn rebuild(self, path: impl AsRef<Path>, model: Model) -> Result<Writer> {
        self.open_with(path.as_ref(), Some(model))
    }

    fn open_with(self, path: &Path, new_model: Option<Model>) -> Result<Writer> {
        let folder = self.in_turn(|| Folder::open(path))?;
        let commit = Commit::open(folder.path(), None)?;
        self.start(folder, commit, new_model, path)
    }

    pub(super) fn start(
        self,
        folder: Folder,
        commit: Commit,
        new_model: Option<Model>,
        shown: &Path,
    ) -> Result<Writer> {
        let settings = self.settings(commit.settings(), new_model.as_ref())?;
        let source = new_model.map_or(self.model.clone(), ModelSource::Given);
        let model = ModelSlot::new(settings.model.clone(), source, shown)?.into();
        let mut writer = Writer::new(folder, commit, settings, model, self);
        if !writer.keeps_model() {
            let old_model = writer.commit.settings().model.clone();
            writer.committed_model =
                ModelSlot::new(old_model, ModelSource::Recorded, shown)?.into();
            // The centre was the old model's, so the next commit measures it again.
            writer.serves_search = writer.settings.general_centre.take().is_some();
        }
        Ok(writer)
    }

    /// Tries to take the lock until the wait is over.
    fn in_turn(&self, take: impl Fn() -> Result<Folder>) -> Result<Folder> {
        let start = Instant::now();
        loop {
            match take() {
                Err(error) if error.kind() == ErrorKind::Locked && start.elapsed() < self.wait => {
                    std::thread::sleep(LOCK_RETRY);
                }
                taken => return taken,
            }
        }
    }

    fn settings(&self, was: &Settings, new_model: Option<&Model>) -> Result<Settings> {
        let parse = |pair| parse_pair(pair).map_err(|error| error.with_remedy(Remedy::Pairs));
        let pairs = self.pairs.as_ref().map(|pairs| pairs.iter().map(parse).collect());
        Ok(Settings {
            model: new_model.map_or(was.model.clone(), slot::describe),
            pairs: pairs.transpose()?.or(was.pairs.clone()),
            adapt: self.adapt.unwrap_or(was.adapt),
            fast: self.fast.unwrap_or(was.fast),
            general_centre: was.general_centre.clone(),
            overlaps: self.stated_overlaps(was.overlaps.clone())?,
        })
    }

    /// The overlaps that were stated before, with these options' on top.
    fn stated_overlaps(&self, mut all: Vec<StatedOverlap>) -> Result<Vec<StatedOverlap>> {
        for (pair, share) in self.overlaps.iter().cloned() {
            if let Some(share) = share.filter(|share| !(0.0..=1.0).contains(share)) {
                let message = format!("an overlap of {share} is no share; give one from 0 to 1");
                return Err(Error::invalid(message));
            }
            let new = StatedOverlap { pair: pair.as_ref().map(parse_pair).transpose()?, share };
            all.retain(|old| match &old.pair {
                Some([a, b]) => !new.covers(a, b),
                None => new.pair.is_some(),
            });
            if share.is_some() || all.iter().any(|old| old.pair.is_none()) {
                all.push(new);
            }
        }
        Ok(all)
    }
}

fn parse_pair([a, b]: &[String; 2]) -> Result<[Lang; 2]> {
    match [a.parse::<Lang>()?.base(), b.parse::<Lang>()?.base()] {
        [a, b] if a == b => Err(Error::invalid(format!(
            "a pair needs two languages, and {a} is given twice; name two"
        ))),
        pair => Ok(pair),
    }
}

impl Writer {
    /// Starts a new index with the default [`WriterOptions`].
    pub fn create(path: impl AsRef<Path>, model: Model) -> Result<Writer> {
        Writer::options().create(path, model)
    }

    /// Opens an index for changes. The model is loaded only if a new term needs a vector.
    ///
    /// ```
    /// use termbridge::{Model, Writer};
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("wind.tb");
    /// # Writer::create(&path, Model::none())?.commit()?;
    ///
    /// let mut writer = Writer::open(&path)?;
    /// writer.add_terms("fr", ["nacelle"])?;
    /// writer.commit()?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn open(path: impl AsRef<Path>) -> Result<Writer> {
        Writer::options().open(path)
    }

    /// Starts choosing how to create or open an index.
    pub fn options() -> WriterOptions {
        WriterOptions::default()
    }
}
