//! Building and changing an index.

use std::fmt;
use std::sync::Arc;

use rayon::prelude::*;

use super::merge_policy::Plan;
use super::options::WriterOptions;
use super::pending::{Pending, Replacement};
use super::report::CommitReport;
use super::side_changes::{SideChanges, SideWriter};
use crate::encode::Model;
use crate::error::{Error, ErrorKind, Result};
use crate::index::Snapshot;
use crate::index::model::slot::{self, ModelSlot};
use crate::math::Vector;
use crate::progress::Stage;
use crate::store::{Budget, Centre, Commit, Folder, KnownVectors, Readout, Settings, Spool};
use crate::term::{Lang, Record, Term, words};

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
    pub(super) folder: Folder,
    pub(crate) commit: Commit,
    /// The settings of the next commit.
    pub(super) settings: Settings,
    pub(crate) model: Arc<ModelSlot>,
    /// The model of the last commit, which is `model` unless the next commit changes it.
    pub(super) committed_model: Arc<ModelSlot>,
    pub(in crate::index) options: WriterOptions,
    pub(crate) pending: Pending,
    pub(crate) side: SideChanges,
    /// Whether the next commit must have the centre that search needs.
    pub(crate) serves_search: bool,
    /// Vectors that the next commit need not encode.
    pub(crate) known: KnownVectors,
    /// The readout that the known vectors came through, if the last commit lacks it.
    pub(super) carried_readout: Option<Readout>,
    pub(crate) budget: Budget,
    /// The name that changes are recorded under.
    pub(crate) reviewer: Option<String>,
    /// The file that each source's pending concepts came from.
    #[cfg(feature = "formats")]
    pub(crate) sources: std::collections::HashMap<String, std::path::PathBuf>,
}

impl Writer {
    pub(super) fn new(
        folder: Folder,
        commit: Commit,
        settings: Settings,
        model: Arc<ModelSlot>,
        options: WriterOptions,
    ) -> Writer {
        let budget = options.budget(&folder);
        Writer {
            committed_model: model.clone(),
            folder,
            commit,
            settings,
            model,
            options,
            pending: Pending::new(&budget),
            side: SideChanges::default(),
            serves_search: false,
            known: KnownVectors::new(&budget),
            carried_readout: None,
            budget,
            reviewer: None,
            #[cfg(feature = "formats")]
            sources: Default::default(),
        }
    }

    /// Adds unpaired terms, which can be suggested as translations. Blank ones are passed over.
    pub fn add_terms<T: AsRef<str>>(
        &mut self,
        lang: impl AsRef<str>,
        terms: impl IntoIterator<Item = T>,
    ) -> Result<()> {
        let lang: Lang = lang.as_ref().parse()?;
        let checked = |record: Record| record.validate().map(|()| record);
        self.put(Term::all_in_lang(&lang, terms).map(|term| checked(Record::Candidate(term?))))
    }

    pub(crate) fn spool(&self) -> Spool {
        Spool::new(&self.budget)
    }

    /// Adds all of the records, or none.
    pub(crate) fn put(&mut self, records: impl Iterator<Item = Result<Record>>) -> Result<()> {
        let mut spool = self.spool();
        for record in records {
            spool.push(&record?);
        }
        self.put_spooled(&spool)
    }

    pub(crate) fn put_spooled(&mut self, records: &Spool) -> Result<()> {
        const CHUNK: usize = 16_384;
        let Writer { commit, options, pending, .. } = self;
        let look_up = |start: usize| {
            let rows = (start..records.len().min(start + CHUNK)).into_par_iter();
            let changes = rows.map(|at| Replacement::new(commit, records.get(at)));
            options.threads.run(|| changes.collect::<Result<Vec<_>>>())
        };
        let starts = || (0..records.len()).step_by(CHUNK);
        // Damage in a later chunk must show before the first is applied.
        starts().skip(1).try_for_each(|start| look_up(start).map(drop))?;
        for start in starts() {
            look_up(start)?.into_iter().for_each(|change| pending.put(change));
        }
        Ok(())
    }

    /// Encodes the new terms, writes them and makes them visible, all or nothing.
    ///
    /// A small change costs little. Now and then a commit also [compacts](Self::compact).
    ///
    /// ```
    /// # use termbridge::{Model, Writer};
    /// # let folder = tempfile::tempdir()?;
    /// # let mut writer = Writer::create(folder.path().join("wind.tb"), Model::none())?;
    /// writer.add_terms("fr", ["moyeu", "nacelle"])?;
    /// assert_eq!(writer.commit()?.added(), 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn commit(&mut self) -> Result<CommitReport> {
        self.measure_general_centre()?;
        if self.commit.manifest.segments.is_empty() || self.commit.settings() != &self.settings {
            return self.compact();
        }
        self.commit_as(Plan::usual(&self.commit, &self.pending))
    }

    /// Commits at a cost in step with the change, and never compacts or learns a ranking afresh.
    ///
    /// Every change shows at once, but suggestions slowly get worse. So call
    /// [`compact`](Self::compact) at a quiet time when [that is due](Snapshot::is_compaction_due).
    /// This call fails if the model, pairs or stated overlaps of an existing index have changed.
    pub fn commit_without_learning(&mut self) -> Result<CommitReport> {
        self.measure_general_centre()?;
        if self.commit.manifest.segments.is_empty() {
            return self.publish(Some(Plan { kept: 0, may_learn: false }));
        }
        let general_centre = self.commit.settings().general_centre.clone();
        if *self.commit.settings() != (Settings { general_centre, ..self.settings.clone() }) {
            return Err(Error::invalid(
                "a new model, new pairs, a stated overlap or a choice of speed needs the whole index rewritten; commit with learning",
            ));
        }
        self.commit_as(Plan::quick(&self.commit, &self.pending))
    }

    /// The index as of the last commit. The snapshot shares the writer's model.
    pub fn snapshot(&self) -> Snapshot {
        let (commit, threads) = (Arc::new(self.commit.clone()), self.options.threads.clone());
        Snapshot { commit, model: self.committed_model.clone(), threads }
    }

    /// The model that new terms are encoded with. This call finds the model, if nothing has yet.
    pub fn model(&self) -> Result<Model> {
        self.model.get()
    }

    /// Whether the next commit has the model of the last, so that stored vectors still serve.
    pub(crate) fn keeps_model(&self) -> bool {
        slot::is_same(&self.commit.settings().model, &self.settings.model)
    }

    /// Runs the model on a few hundred words, once for an index that is searched through.
    fn measure_general_centre(&mut self) -> Result<()> {
        if !self.serves_search || !self.model.encodes() || self.settings.general_centre.is_some() {
            return Ok(());
        }
        let (english, general) = ("en".parse()?, Vec::from_iter(words::GENERAL.split_whitespace()));
        let encoded = match self.options.threads.run(|| self.model.encode(&english, &general)) {
            // A model of word vectors may have no English.
            Err(error) if error.kind() == ErrorKind::UnknownLanguage => Vec::new(),
            encoded => encoded?,
        };
        let known: Vec<Vector> = encoded.into_iter().flatten().collect();
        let mut mean = Vector::total(known.iter().map(Vector::view));
        mean.iter_mut().for_each(|x| *x /= known.len() as f32);
        self.settings.general_centre = Some(Centre::new(&mean));
        Ok(())
    }

    fn commit_as(&mut self, plan: Plan) -> Result<CommitReport> {
        if !self.pending.is_empty() || self.commit.has_unwritten_records() {
            self.publish(Some(plan))
        } else if !self.side.is_empty() || !self.pending.history.is_empty() {
            self.publish(None)
        } else {
            Ok(CommitReport::default())
        }
    }

    /// Commits, folds all earlier changes into one segment, and learns the ranking afresh. No
    /// stored term is encoded again.
    pub fn compact(&mut self) -> Result<CommitReport> {
        self.measure_general_centre()?;
        self.publish(Some(Plan::COMPACTION))
    }

    /// Writes a commit and makes it visible. With no plan, the commit has no new segment.
    pub(super) fn publish(&mut self, plan: Option<Plan>) -> Result<CommitReport> {
        if self.pending.depth() > 0 {
            return Err(Error::invalid("a change is still under way; commit once it has ended"));
        }
        let first = self.folder.next_segment()?;
        let written = self.options.threads.run(|| self.write(plan, first));
        let published =
            written.and_then(|(commit, report)| Ok((self.folder.publish(commit)?, report)));
        let (commit, report) = published.inspect_err(|_| self.folder.abandon(first))?;
        (self.commit, self.pending, self.known) =
            (commit, Pending::new(&self.budget), KnownVectors::new(&self.budget));
        self.carried_readout = None;
        self.folder.tidy(&self.commit.manifest);
        self.side = SideChanges::default();
        self.committed_model = self.model.clone();
        #[cfg(feature = "formats")]
        self.sources.clear();
        Ok(report)
    }

    /// Writes the files of a commit, numbered from `first`.
    fn write(&self, plan: Option<Plan>, first: u64) -> Result<(Commit, CommitReport)> {
        let Writer { folder, commit: before, model, budget, options, .. } = self;
        let (mut commit, mut report) = match plan {
            Some(plan) => self.write_segment(plan, first)?,
            None => (before.clone(), CommitReport::default()),
        };
        commit.manifest.settings.general_centre.clone_from(&self.settings.general_centre);
        let (progress, files) = (&options.progress, before.manifest.side_files.clone());
        let side =
            SideWriter { folder, before, model, budget, progress, last_number: first, files };
        let side_files =
            side.write(&self.side, &self.pending.history, self.keeps_model(), &mut report)?;
        options.progress.start(Stage::Publish, "", Some(0))?;
        Ok((commit.with_side_files(side_files)?, report))
    }
}

impl fmt::Debug for Writer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Writer").field("path", &self.folder.path()).finish_non_exhaustive()
    }
}
