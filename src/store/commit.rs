//! The segments that one manifest names, opened together.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::file::disk;
use super::file::kind::FileKind;
use super::manifest::{MANIFEST, Manifest, Settings};
use super::ranking::{PairRanking, RankingTables};
use super::segment::catalogue::Catalogue;
use super::segment::{LanguageSlice, Segment};
use super::side::tables::SideTables;
use super::side_files::SideFiles;
use crate::error::{Error, ErrorKind, Result};
use crate::store::{BlockFile, BlockWriter, HistoryView, Lexicon, Readout, RecordId, TermId};
use crate::term::{Identity, Lang, Record};

/// One state of an index, which never changes.
#[derive(Clone, Default)]
pub(crate) struct Commit {
    pub path: PathBuf,
    pub manifest: Manifest,
    pub(super) segments: Vec<Arc<Segment>>,
    /// Each segment's ranking file, oldest first.
    pub(super) rankings: Vec<Arc<BlockFile>>,
    pub(super) deleted: Arc<FxHashSet<RecordId>>,
    pub side: SideTables,
    pub(super) unwritten: Arc<Unwritten>,
}

/// Records that follow a commit's last segment, and are in no file yet. They add no new spelling.
#[derive(Default)]
pub(super) struct Unwritten {
    pub records: BTreeMap<RecordId, Record>,
    pub identities: FxHashMap<Identity, RecordId>,
    pub catalogue: Catalogue,
    pub slices: BTreeMap<Lang, Arc<LanguageSlice>>,
}

impl Commit {
    /// The state before the first commit.
    pub fn empty(path: &Path, settings: Settings) -> Commit {
        let manifest = Manifest { settings, upgraded: true, ..Manifest::default() };
        Commit { path: path.to_owned(), manifest, ..Commit::default() }
    }

    /// Opens and upgrades the latest commit, and shares with `previous` the segments that both have.
    pub fn open(path: &Path, previous: Option<&Commit>) -> Result<Commit> {
        let mut manifest = Manifest::read(path)?;
        loop {
            match Commit::assemble(path, manifest.clone(), previous) {
                // A writer may have committed, and removed these files, since the manifest was read.
                Err(error) if error.kind() == ErrorKind::Corrupt => match Manifest::read(path)? {
                    latest if latest == manifest => return Err(error),
                    latest => manifest = latest,
                },
                opened => return opened?.upgrade(),
            }
        }
    }

    pub(super) fn assemble(
        path: &Path,
        manifest: Manifest,
        previous: Option<&Commit>,
    ) -> Result<Commit> {
        let (mut segments, mut rankings) = (Vec::new(), Vec::new());
        for (at, entry) in manifest.segments.iter().enumerate() {
            if let Some(previous) = previous
                && previous.manifest.segments.get(at) == Some(entry)
            {
                segments.push(previous.segments[at].clone());
                rankings.extend(previous.rankings.get(at).cloned());
                continue;
            }
            segments.push(Arc::new(Segment::open(path, entry)?));
            // A segment that is still being written has no ranking file yet.
            if entry.files.contains_key(&FileKind::Ranking) {
                rankings.push(entry.open(path, FileKind::Ranking)?);
            }
        }
        let dimensions = manifest.settings.dimensions();
        Ok(Commit {
            path: path.to_owned(),
            side: SideTables::open(path, &manifest.side_files, dimensions)?,
            manifest,
            deleted: tombstones(&segments),
            segments,
            rankings,
            unwritten: Arc::default(),
        })
    }

    /// Writes the ranking file of the segment that a draft has just added, and opens it.
    pub fn add_ranking(
        &mut self,
        prepare: impl Fn(&Commit, &[Lang; 2]) -> Result<PairRanking>,
    ) -> Result<()> {
        let last = self.manifest.segments.len() - 1;
        let path = FileKind::Ranking.path(&self.path, self.manifest.segments[last].number);
        let mut out = BlockWriter::create(path.clone())?;
        for pair in &self.manifest.ranked {
            prepare(self, pair)?.save(&mut out, pair)?;
        }
        let seal = out.finish()?;
        self.rankings.push(BlockFile::open(path, Some(seal))?);
        self.manifest.segments[last].files.insert(FileKind::Ranking, seal);
        Ok(())
    }

    /// The stored ranking between two languages, which are given without their variants.
    pub fn ranking(&self, from: &Lang, to: &Lang) -> Result<RankingTables> {
        RankingTables::open(&self.rankings, from, to)
    }

    /// Copies a commit whose newest segment has no ranking yet, and gives the copy the rankings of
    /// the segments of `earlier` that the newest absorbed. Also returns the number of those
    /// segments.
    ///
    /// Terms must have the same ids in both commits. Returns `None` if an absorbed segment has the
    /// pair's whole ranking, and not just a revision.
    pub fn with_revisions(&self, earlier: &Commit, pair: &[Lang; 2]) -> Option<(Commit, usize)> {
        let absorbed = earlier.rankings.get(self.rankings.len()..)?;
        let revises = |file: &Arc<BlockFile>| RankingTables::is_revised_in(file, pair);
        let commit = || Commit { rankings: earlier.rankings.clone(), ..self.clone() };
        absorbed.iter().all(revises).then(|| (commit(), absorbed.len()))
    }

    /// The number of segments up to the last in which a pair was learned.
    pub fn learned_segments(&self) -> usize {
        let is_learned = |file: &Arc<BlockFile>| {
            self.manifest.ranked.iter().any(|pair| RankingTables::is_whole_in(file, pair))
        };
        self.rankings.iter().rposition(is_learned).map_or(0, |at| at + 1)
    }

    /// The error for a commit whose files do not fit together, which is blamed on the manifest.
    pub(super) fn damaged(&self, what: impl Display) -> Error {
        disk::damaged(&self.path.join(MANIFEST), what)
    }

    /// The error for a ranking that has nothing on a live term.
    pub fn ranking_lacks(&self, term: &str) -> Error {
        let number = self.manifest.segments.last().map_or(0, |newest| newest.number);
        let path = FileKind::Ranking.path(&self.path, number);
        disk::damaged(&path, format_args!("it does not cover {term:?}"))
    }

    /// The same segments with other side files.
    pub fn with_side_files(&self, side_files: SideFiles) -> Result<Commit> {
        Commit::assemble(&self.path, Manifest { side_files, ..self.manifest.clone() }, Some(self))
    }

    /// The state that the first `count` segments describe. Its totals stay those of the whole.
    pub fn prefix(&self, count: usize) -> Commit {
        let mut prefix = Commit { unwritten: Arc::default(), ..self.clone() };
        prefix.manifest.segments.truncate(count);
        prefix.segments.truncate(count);
        prefix.rankings.truncate(count);
        prefix.deleted = tombstones(&prefix.segments);
        prefix
    }

    pub fn history(&self) -> HistoryView<'_> {
        HistoryView::new(&self.side.history, None)
    }

    pub fn settings(&self) -> &Settings {
        &self.manifest.settings
    }

    /// The number of records and tombstones in each segment.
    pub fn segment_sizes(&self) -> Vec<usize> {
        let headers = self.segments.iter().map(|segment| &segment.records.header);
        headers.map(|header| header.ids.len() + header.deleted.len()).collect()
    }

    /// The id that the next record will get.
    pub fn end(&self) -> RecordId {
        let written = self.segments.last().map_or(0, |segment| segment.ids().end);
        written + self.unwritten.records.len() as RecordId
    }

    /// Whether some records are in no file yet, so that the next commit must write a segment.
    pub fn has_unwritten_records(&self) -> bool {
        !self.unwritten.records.is_empty()
    }

    pub fn deleted(&self) -> impl Iterator<Item = RecordId> {
        self.deleted.iter().copied()
    }

    pub fn is_live(&self, id: RecordId) -> bool {
        !self.deleted.contains(&id)
    }

    pub fn record(&self, id: RecordId) -> Result<Record> {
        match self.unwritten.records.get(&id) {
            Some(record) => Ok(record.clone()),
            None => self.segment_of(id)?.record(id),
        }
    }

    /// The rarity of a harvested record.
    pub fn rarity(&self, id: RecordId) -> Result<u8> {
        self.segment_of(id)?.rarity(id)
    }

    fn segment_of(&self, id: RecordId) -> Result<&Arc<Segment>> {
        let segment = self.segments.iter().find(|segment| segment.ids().contains(&id));
        segment.ok_or_else(|| self.damaged(format_args!("no segment has record {id}")))
    }

    /// The live records from `first` on, in the order that they were added.
    pub fn records(&self, first: RecordId) -> impl Iterator<Item = Result<(RecordId, Record)>> {
        (first..self.end()).filter(|&id| self.is_live(id)).map(|id| Ok((id, self.record(id)?)))
    }

    /// The live records among those that `pick` takes from each segment's catalogue.
    pub fn catalogued<'a>(
        &'a self,
        pick: impl Fn(&'a Catalogue) -> Option<&'a Vec<RecordId>>,
    ) -> Result<impl Iterator<Item = RecordId>> {
        let mut catalogues = Vec::new();
        if self.manifest.totals.concepts + self.manifest.totals.decisions > 0 {
            catalogues = self.segments.iter().map(|one| one.catalogue()).collect::<Result<_>>()?;
        }
        catalogues.push(&self.unwritten.catalogue);
        let ids = catalogues.into_iter().filter_map(pick).flatten().copied();
        Ok(ids.filter(|&id| self.is_live(id)))
    }

    /// The live record with this identity.
    pub fn find(&self, identity: Identity) -> Result<Option<RecordId>> {
        if let Some(&id) = self.unwritten.identities.get(&identity) {
            return Ok(Some(id));
        }
        for segment in self.segments.iter().rev() {
            if let Some(id) = segment.find(identity)? {
                return Ok(Some(id).filter(|&id| self.is_live(id)));
            }
        }
        Ok(None)
    }

    /// The languages with live terms, without their variants, in the order that they came.
    pub fn languages(&self) -> Vec<Lang> {
        let (mut languages, tags) = (Vec::new(), &self.manifest.totals.terms);
        for lang in self.manifest.segments.iter().flat_map(|segment| &segment.languages) {
            let has_terms = tags.keys().any(|tag| tag.language() == lang.as_str());
            if has_terms && !languages.contains(lang) {
                languages.push(lang.clone());
            }
        }
        languages
    }

    /// The terms of all variants of a language. A language that the index lacks has none.
    pub fn lexicon(&self, lang: &Lang) -> Result<Lexicon> {
        let lang = lang.base();
        let slices = self.segments.iter().filter_map(|segment| segment.slice(&lang).transpose());
        let mut slices = slices.collect::<Result<Vec<_>>>()?;
        slices.extend(self.unwritten.slices.get(&lang).cloned());
        Ok(Lexicon::new(lang, slices, self.deleted.clone(), self.path.join(MANIFEST)))
    }

    /// The first record of the newest segment.
    pub fn newest_start(&self) -> RecordId {
        self.segments.last().map_or(0, |segment| segment.ids().start)
    }

    /// The terms of a language that the newest segment names, in a record or by a tombstone,
    /// without what an `earlier` commit with the same ids had already.
    pub fn touched(&self, lexicon: &Lexicon, earlier: Option<&Commit>) -> Result<BTreeSet<TermId>> {
        let uses = lexicon.uses_since(earlier.map_or(self.newest_start(), Commit::end))?;
        let mut touched: BTreeSet<TermId> = uses.iter().map(|used| used.term).collect();
        let deleted = self.segments.last().into_iter().flat_map(|own| &own.records.header.deleted);
        for &id in deleted.filter(|&&id| earlier.is_none_or(|earlier| earlier.is_live(id))) {
            for term in self.record(id)?.terms() {
                if term.lang().language() == lexicon.lang().as_str() {
                    touched.extend(lexicon.id_of(term.text())?);
                }
            }
        }
        Ok(touched)
    }

    /// The readout of a fast index, once it has had enough terms to fit one.
    pub fn readout(&self) -> Result<Option<Readout>> {
        let readouts = self.segments.iter().map(|segment| Readout::open(&segment.vectors));
        readouts.filter_map(Result::transpose).next().transpose()
    }
}

fn tombstones(segments: &[Arc<Segment>]) -> Arc<FxHashSet<RecordId>> {
    Arc::new(segments.iter().flat_map(|segment| &segment.records.header.deleted).copied().collect())
}
