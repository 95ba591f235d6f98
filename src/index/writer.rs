//! Building and changing an index.

use std::fmt;
use std::path::Path;

use rayon::prelude::*;

use super::model_slot::{self, ModelSlot};
use super::pending::{Change, Pending};
use super::segment_build::SegmentBuild;
use super::{PassageSet, WriterOptions, merge_policy};
use crate::encode::Model;
use crate::error::Result;
use crate::progress::Stage;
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
    pub(super) settings: Settings,
    pub(super) model: ModelSlot,
    pub(super) options: WriterOptions,
    pub(super) pending: Pending,
    pub(super) passages: Vec<PassageSet>,
    /// Whether the next commit must have the centre that search needs.
    pub(super) serves_search: bool,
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
            passages: Vec::new(),
            serves_search: false,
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
        self.measure_general_centre()?;
        let (sizes, manifest) = (self.commit.segment_sizes(), &self.commit.manifest);
        if sizes.is_empty() || manifest.settings != self.settings {
            return self.compact();
        }
        if self.pending.is_empty() {
            let is_idle = self.passages.is_empty();
            return if is_idle { Ok(CommitReport::default()) } else { self.publish(None) };
        }
        let unlearned = manifest.unlearned + self.pending.weight();
        self.publish(Some(merge_policy::kept(&sizes, self.pending.size(), unlearned)))
    }

    /// Commits, folds all earlier changes into one segment, and learns the ranking afresh. No
    /// stored term is encoded again.
    pub fn compact(&mut self) -> Result<CommitReport> {
        self.measure_general_centre()?;
        self.publish(Some(0))
    }

    /// `kept` is the number of segments that stay under a new one, or `None` for no new segment.
    fn publish(&mut self, kept: Option<usize>) -> Result<CommitReport> {
        let first = self.folder.next_segment()?;
        let written = self.options.threads.run(|| self.write(kept, first));
        let published = written.and_then(|written| {
            self.folder.publish(&written.0.manifest)?;
            Ok(written)
        });
        let (mut commit, report) = published.inspect_err(|_| self.folder.abandon(first))?;
        commit.path = self.folder.path().to_owned();
        (self.commit, self.pending, self.known) =
            (commit, Pending::default(), KnownVectors::default());
        self.passages.clear();
        #[cfg(feature = "formats")]
        self.sources.clear();
        Ok(report)
    }

    /// Writes the files of a commit, numbered from `first`.
    fn write(&self, kept: Option<usize>, first: u64) -> Result<(Commit, CommitReport)> {
        let Writer { folder, commit: before, pending, settings, model, .. } = self;
        let progress = &self.options.progress;
        let (commit, mut report) = match kept {
            Some(kept) => {
                // A copy, which shares the values, so that a commit that fails can be tried again.
                let known = self.known.clone();
                SegmentBuild { before, kept, pending, settings, model, progress, known }
                    .write(folder, first)?
            }
            None => (before.clone(), CommitReport::default()),
        };
        let mut passages = before.manifest.passages.clone();
        passages.retain(|_| model_slot::is_same(&before.settings().model, &settings.model));
        for (number, set) in (first + 1..).zip(&self.passages) {
            passages.retain(|entry| !set.replaces(entry));
            passages.extend(set.write(folder, number, model, progress)?);
            report.encoded_passages += set.new_passages();
        }
        progress.start(Stage::Publish, "", Some(0))?;
        Ok((commit.with_passages(passages)?, report))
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
    pub(super) encoded_passages: usize,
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

    /// The number of passages that went through the model.
    pub fn encoded_passages(&self) -> usize {
        self.encoded_passages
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
