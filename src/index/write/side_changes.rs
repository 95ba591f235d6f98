//! What a commit changes in the files that belong to no segment.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::encoding::Encoding;
use super::merge_policy;
use super::passages::PassageSet;
use super::report::CommitReport;
use crate::error::Result;
use crate::index::model::slot::ModelSlot;
use crate::math::VectorRef;
use crate::progress::Reporter;
use crate::store::{
    BackgroundRows, Budget, Collection, Commit, Folder, HistoryRows, LayerEntry, PreparedTable,
    ScratchLists, SideFiles, TallyRows,
};
use crate::term::Lang;

#[derive(Default)]
pub(crate) struct SideChanges {
    passages: BTreeMap<Collection, PassageSet>,
    pub tallies: BTreeMap<Collection, TallyChange>,
    /// The background to store under each name. `None` removes it.
    pub background: BTreeMap<String, Option<BackgroundRows>>,
    /// The words to give vectors in each language: a spelling under each folded word.
    pub prepared: BTreeMap<Lang, BTreeMap<String, String>>,
}

#[derive(Default)]
pub(crate) struct TallyChange {
    /// Whether the rows take the place of the stored ones, and are not added to them.
    pub is_whole: bool,
    pub rows: Arc<TallyRows>,
}

impl SideChanges {
    pub fn is_empty(&self) -> bool {
        self.passages.is_empty()
            && self.tallies.is_empty()
            && self.background.is_empty()
            && self.prepared.is_empty()
    }

    pub fn put_passages(&mut self, set: PassageSet) {
        match self.passages.get_mut(&set.collection) {
            Some(earlier) => earlier.follow_with(set),
            None => _ = self.passages.insert(set.collection.clone(), set),
        }
    }

    #[cfg(feature = "tantivy-0-27")]
    pub fn has_passages(&self, collection: &Collection) -> bool {
        self.passages.contains_key(collection)
    }
}

/// Writes one commit's side files.
pub(super) struct SideWriter<'a> {
    pub folder: &'a Folder,
    pub before: &'a Commit,
    pub model: &'a ModelSlot,
    pub budget: &'a Budget,
    pub progress: &'a Reporter,
    /// The number of the last file that was written.
    pub last_number: u64,
    /// The earlier commit's files, which become the new commit's.
    pub files: SideFiles,
}

impl<'a> SideWriter<'a> {
    /// Stored vectors serve only if the commit `keeps_model`.
    pub fn write(
        mut self,
        changes: &SideChanges,
        history: &HistoryRows,
        keeps_model: bool,
        report: &mut CommitReport,
    ) -> Result<SideFiles> {
        let mut outdated = Vec::new();
        if !keeps_model {
            self.files.passages.clear();
            outdated.extend(self.files.prepared.drain(..).map(|entry| entry.lang));
        }
        for set in changes.passages.values() {
            self.write_passages(set, keeps_model)?;
            report.encoded_passages += set.new.len();
        }
        for (collection, change) in &changes.tallies {
            self.write_tally(collection, change)?;
        }
        for (name, rows) in &changes.background {
            self.files.background.retain(|entry| entry.name != *name);
            if let Some(rows) = rows {
                let entry = rows.write(self.folder.path(), self.number(), name)?;
                self.files.background.push(entry);
            }
        }
        for (lang, words) in &changes.prepared {
            self.write_prepared(lang, words)?;
        }
        for lang in outdated.iter().filter(|lang| !changes.prepared.contains_key(lang)) {
            self.write_prepared(lang, &self.model.get()?.common_words(lang)?)?;
        }
        if !history.is_empty() {
            let stored = &self.before.side.history;
            self.files.history = history.write(self.folder.path(), self.number(), stored)?;
        }
        report.losses = self.losses();
        Ok(self.files)
    }

    /// What the earlier commit had, and the new one lacks.
    fn losses(&self) -> Vec<String> {
        let (before, mut losses) = (&self.before.manifest.side_files, BTreeSet::new());
        for LayerEntry { collection, .. } in &before.passages {
            if self.files.passages.iter().all(|kept| kept.collection != *collection) {
                let name = format!("{} {}", collection.name, collection.lang);
                losses.insert(format!(
                    "the passages in {} are gone; harvest with passages to have them again",
                    name.trim()
                ));
            }
        }
        for lang in before.prepared.iter().map(|entry| &entry.lang) {
            if self.files.prepared.iter().all(|kept| kept.lang != *lang) {
                losses.insert(format!(
                    "the prepared words in {lang} are gone, since the model has no list of words"
                ));
            }
        }
        losses.into_iter().collect()
    }

    fn write_passages(&mut self, set: &PassageSet, keeps_model: bool) -> Result<()> {
        let mut rows = set.encode(&self.encoding(set.new.len()))?;
        let mut layers = self.before.side.passages.of(&set.collection);
        if set.is_whole || !keeps_model {
            layers.clear();
        }
        let sizes = Vec::from_iter(layers.iter().map(|layer| layer.len()));
        let kept = merge_policy::kept(&sizes, rows.documents.len());
        layers[kept..].iter().rev().try_for_each(|older| rows.absorb(older))?;
        keep_layers(&mut self.files.passages, &set.collection, kept);
        // A deleted id needs a row only to hide that of an older layer.
        rows.documents.retain(|_, passages| kept > 0 || !passages.is_empty());
        if !rows.documents.is_empty() {
            let entry =
                rows.write(self.folder.path(), self.number(), &set.collection, self.dimensions())?;
            self.files.passages.push(entry);
        }
        Ok(())
    }

    fn write_tally(&mut self, collection: &Collection, change: &TallyChange) -> Result<()> {
        let (mut rows, mut layers) =
            (Arc::clone(&change.rows), self.before.side.tallies.of(collection));
        if change.is_whole {
            layers.clear();
        }
        let sizes = Vec::from_iter(layers.iter().map(|layer| layer.len()));
        let kept = merge_policy::kept(&sizes, rows.counts.len());
        layers[kept..].iter().rev().try_for_each(|older| Arc::make_mut(&mut rows).absorb(older))?;
        keep_layers(&mut self.files.tallies, collection, kept);
        if rows.totals.counted > 0 {
            let entry = rows.write(self.folder.path(), self.number(), collection)?;
            self.files.tallies.push(entry);
        }
        Ok(())
    }

    fn write_prepared(&mut self, lang: &Lang, words: &BTreeMap<String, String>) -> Result<()> {
        if words.is_empty() {
            return Ok(());
        }
        let (mut spellings, mut vectors) = (ScratchLists::new(self.budget), Vec::new());
        words.values().for_each(|spelling| spellings.push(spelling.as_bytes()));
        self.encoding(words.len()).stream(
            lang,
            &spellings,
            &mut CommitReport::default(),
            &mut |vector| {
                vectors.push(vector.map(VectorRef::to_owned));
                Ok(())
            },
        )?;
        let (words, number) = (Vec::from_iter(words.keys().map(String::as_str)), self.number());
        let (index, dimensions) = (self.folder.path(), self.dimensions());
        self.files.prepared.push(PreparedTable::write(
            index,
            number,
            lang,
            (&words, &vectors),
            dimensions,
        )?);
        Ok(())
    }

    fn encoding(&self, texts: usize) -> Encoding<'a> {
        Encoding::new(self.model, self.progress).resumable(self.folder, texts, self.budget)
    }

    fn dimensions(&self) -> usize {
        self.model.info.as_ref().map_or(0, |info| info.dimensions)
    }

    fn number(&mut self) -> u64 {
        self.last_number += 1;
        self.last_number
    }
}

/// Drops all but the oldest few of a collection's layers.
fn keep_layers(entries: &mut Vec<LayerEntry>, collection: &Collection, count: usize) {
    let mut seen = 0;
    entries.retain(|entry| {
        seen += usize::from(entry.collection == *collection);
        entry.collection != *collection || seen <= count
    });
}
