//! Building and changing an index.

use std::fmt;
use std::path::Path;

use rayon::prelude::*;

use super::model_slot::ModelSlot;
use super::pending::{Change, Pending};
use super::segment_build::SegmentBuild;
use super::{WriterOptions, merge_policy};
use crate::encode::Model;
use crate::error::Result;

use crate::store::{Commit, Folder, KnownVectors, Settings};
use crate::term::{Concept, Lang, Record, Term, key};

/// Builds or changes an index. An index has one writer at a time.
///
/// Nothing is visible or durable before [`commit`](Writer::commit). A call that fails changes
/// nothing, and dropping the writer discards what was not committed.
///
/// ```
/// use termbridge::{Concept, Model, Term, Writer};
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("wind.tb");
///
/// let mut writer = Writer::create(&path, Model::none())?;
/// writer.add_concept(Concept::new().with_term(Term::new("en", "hub")?).with_term(Term::new("fr", "moyeu")?))?;
/// writer.add_terms("fr", ["pale d'éolienne", "nacelle"])?;
/// writer.commit()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Writer {
    folder: Folder,
    pub(super) commit: Commit,
    /// Those of the next commit.
    settings: Settings,
    pub(super) model: ModelSlot,
    options: WriterOptions,
    pub(super) pending: Pending,
    /// Vectors that the next commit need not encode.
    pub(super) known: KnownVectors,
    /// The file that each source's pending concepts came from.
    #[cfg(feature = "formats")]
    pub(super) sources: std::collections::HashMap<String, std::path::PathBuf>,
}

impl Writer {
    /// Starts a new index with the default [`WriterOptions`].
    pub fn create(path: impl AsRef<Path>, model: Model) -> Result<Writer> {
        Writer::options().create(path, model)
    }

    /// Opens an index to change it. The model is loaded only if a new term needs it.
    pub fn open(path: impl AsRef<Path>) -> Result<Writer> {
        Writer::options().open(path)
    }

    /// Starts choosing how to create or open an index.
    pub fn options() -> WriterOptions {
        WriterOptions::default()
    }

    pub(super) fn new(
        folder: Folder,
        commit: Commit,
        settings: Settings,
        model: ModelSlot,
        options: WriterOptions,
    ) -> Writer {
        Writer {
            folder,
            commit,
            settings,
            model,
            options,
            pending: Pending::default(),
            known: KnownVectors::default(),
            #[cfg(feature = "formats")]
            sources: Default::default(),
        }
    }

    /// Adds an approved concept. It replaces any with the same source and id.
    pub fn add_concept(&mut self, concept: Concept) -> Result<()> {
        concept.validate()?;
        self.put(vec![Record::Concept(concept)])
    }

    /// Adds unpaired terms, which can be suggested as translations. Blank ones are passed over.
    pub fn add_terms<T: AsRef<str>>(
        &mut self,
        lang: impl AsRef<str>,
        terms: impl IntoIterator<Item = T>,
    ) -> Result<()> {
        let lang: Lang = lang.as_ref().parse()?;
        let terms = terms.into_iter().filter(|term| !key::is_blank(term.as_ref()));
        self.put(
            terms
                .map(|term| Term::in_lang(lang.clone(), term.as_ref()).map(Record::Candidate))
                .collect::<Result<_>>()?,
        )
    }

    pub(super) fn put(&mut self, records: Vec<Record>) -> Result<()> {
        let look_up = || {
            records
                .into_par_iter()
                .map(|record| Change::new(&self.commit, record))
                .collect::<Result<Vec<_>>>()
        };
        for change in self.options.threads.run(look_up)? {
            self.pending.put(change);
        }
        Ok(())
    }

    /// Encodes the new terms, writes them and makes them visible, all or nothing.
    ///
    /// A small change costs little. Now and then a commit also [compacts](Self::compact).
    pub fn commit(&mut self) -> Result<CommitReport> {
        let (sizes, manifest) = (self.commit.segment_sizes(), &self.commit.manifest);
        if sizes.is_empty() || manifest.settings != self.settings {
            return self.compact();
        }
        if self.pending.is_empty() {
            return Ok(CommitReport::default());
        }
        let unlearned = manifest.unlearned + self.pending.weight();
        self.write(merge_policy::kept(&sizes, self.pending.size(), unlearned))
    }

    /// Commits, folds all earlier changes into one segment, and learns the ranking afresh. No
    /// stored term is encoded again.
    pub fn compact(&mut self) -> Result<CommitReport> {
        self.write(0)
    }

    fn write(&mut self, kept: usize) -> Result<CommitReport> {
        let build = SegmentBuild {
            before: &self.commit,
            kept,
            pending: &self.pending,
            settings: &self.settings,
            model: &self.model,
            progress: &self.options.progress,
            // A copy, which shares the values, so that a commit that fails can be tried again.
            known: self.known.clone(),
        };
        let folder = &mut self.folder;
        let (commit, report) = self.options.threads.run(|| build.publish(folder))?;
        (self.commit, self.pending, self.known) =
            (commit, Pending::default(), KnownVectors::default());
        #[cfg(feature = "formats")]
        self.sources.clear();
        Ok(report)
    }
}

impl fmt::Debug for Writer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Writer").field("path", &self.folder.path()).finish_non_exhaustive()
    }
}

/// What a commit did.
#[derive(Clone, Debug, Default)]
pub struct CommitReport {
    pub(super) added: usize,
    pub(super) replaced: usize,
    pub(super) encoded: usize,
    pub(super) truncated: Vec<Term>,
    pub(super) unknown: Vec<Term>,
}

impl CommitReport {
    /// The number of concepts, unpaired terms and decisions that the index did not have.
    pub fn added(&self) -> usize {
        self.added
    }

    /// The number of concepts that took the place of a different one with their source and id.
    pub fn replaced(&self) -> usize {
        self.replaced
    }

    /// The number of terms that went through the model.
    pub fn encoded(&self) -> usize {
        self.encoded
    }

    /// Terms longer than the model's window. They are stored whole, and their start was encoded.
    pub fn truncated(&self) -> &[Term] {
        &self.truncated
    }

    /// Terms that the encoder gave no vector. They are found by their spelling alone.
    pub fn unknown(&self) -> &[Term] {
        &self.unknown
    }
}
