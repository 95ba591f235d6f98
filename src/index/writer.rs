//! Building and changing an index.

use std::fmt;
use std::path::Path;

use rayon::prelude::*;

use super::WriterOptions;
use super::model_slot::ModelSlot;
use super::pending::{Change, Pending};
use super::segment_build::SegmentBuild;
use crate::encode::Model;
use crate::error::{Error, Result};
#[cfg(feature = "formats")]
use crate::format::{self, ImportReport, Imported, Input};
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
    commit: Commit,
    /// Those of the next commit.
    settings: Settings,
    model: ModelSlot,
    options: WriterOptions,
    pending: Pending,
    /// The file that each source's pending concepts came from.
    #[cfg(feature = "formats")]
    sources: std::collections::HashMap<String, std::path::PathBuf>,
}

impl Writer {
    /// Starts a new index with the default [`WriterOptions`].
    pub fn create(path: impl AsRef<Path>, model: Model) -> Result<Writer> {
        Writer::options().create(path, model)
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
            #[cfg(feature = "formats")]
            sources: Default::default(),
        }
    }

    /// Adds an approved concept. It replaces any with the same source and id.
    pub fn add_concept(&mut self, concept: Concept) -> Result<()> {
        if concept.terms().is_empty() {
            return Err(Error::invalid("a concept has no term; give it one"));
        }
        concept.terms().iter().try_for_each(Term::validate)?;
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

    fn put(&mut self, records: Vec<Record>) -> Result<()> {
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
    pub fn commit(&mut self) -> Result<CommitReport> {
        if self.pending.is_empty() && !self.commit.manifest.segments.is_empty() {
            return Ok(CommitReport::default());
        }
        let build = SegmentBuild {
            before: &self.commit,
            kept: 0,
            pending: &self.pending,
            settings: &self.settings,
            model: &self.model,
            progress: &self.options.progress,
            known: KnownVectors::default(),
        };
        let folder = &mut self.folder;
        let (commit, report) = self.options.threads.run(|| build.publish(folder))?;
        (self.commit, self.pending) = (commit, Pending::default());
        Ok(report)
    }
}

#[cfg(feature = "formats")]
impl Writer {
    /// Adds the concepts of a glossary file.
    pub fn import(&mut self, input: impl Into<Input>) -> Result<ImportReport> {
        let input = input.into();
        let imported = format::read_glossary(&input)?;
        let has_id =
            |record: &&Record| matches!(record, Record::Concept(concept) if concept.id().is_some());
        let source = input.source_name();
        if let Some(other) = self.sources.get(&source).filter(|&other| other != input.path())
            && imported.records.iter().filter(has_id).any(|record| self.pending.has(record))
        {
            let remedy = "rename one file, or import them apart, each with its own --source";
            return Err(input.blame(Error::invalid(format!(
                "its ids would replace those of {}; {remedy}",
                other.display()
            ))));
        }
        let report = self.take(imported)?;
        self.sources.insert(source, input.path().to_owned());
        Ok(report)
    }

    /// Adds unpaired terms from a file: the first tab-separated cell of each line.
    pub fn import_terms(
        &mut self,
        lang: impl AsRef<str>,
        input: impl Into<Input>,
    ) -> Result<ImportReport> {
        self.take(format::read_terms(&input.into(), &lang.as_ref().parse()?)?)
    }

    fn take(&mut self, imported: Imported) -> Result<ImportReport> {
        self.put(imported.records)?;
        Ok(imported.report)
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
    pub(super) encoded: usize,
    pub(super) truncated: Vec<Term>,
    pub(super) unknown: Vec<Term>,
}

impl CommitReport {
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
