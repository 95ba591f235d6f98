//! One segment, from pending records to its files.

use super::CommitReport;
use super::encoding::Encoding;
use super::model_slot::ModelSlot;
use super::pending::Pending;
use crate::error::{Error, Result};
use crate::math::Vector;
use crate::progress::Reporter;
use crate::rank;
use crate::store::{Commit, Draft, Folder, KnownVectors, Settings, Totals};
use crate::term::{Lang, Record};

/// Up to this many languages, every pair is ranked by default.
const FEW_LANGUAGES: usize = 4;

pub(super) struct SegmentBuild<'a> {
    pub before: &'a Commit,
    /// The number of segments that stay. The new one absorbs the others.
    pub kept: usize,
    pub pending: &'a Pending,
    pub settings: &'a Settings,
    pub model: &'a ModelSlot,
    pub progress: &'a Reporter,
    pub known: KnownVectors,
}

impl SegmentBuild<'_> {
    pub fn write(mut self, folder: &Folder, number: u64) -> Result<(Commit, CommitReport)> {
        let SegmentBuild { before, pending, .. } = self;
        let base = match self.kept {
            0 => Commit::empty(folder.path(), self.settings.clone()),
            kept => before.prefix(kept),
        };
        let mut records = Vec::new();
        for record in before.records(base.end()) {
            let (id, record) = record?;
            records.extend((!pending.removed.contains_key(&id)).then_some(record));
        }
        let absorbed = records.len();
        records.extend(pending.added().cloned());
        let deleted = before.deleted().chain(pending.removed.keys().copied());
        let mut deleted: Vec<_> =
            deleted.filter(|&id| id < base.end() && base.is_live(id)).collect();
        deleted.sort_unstable();

        let draft = Draft::new(&base, &records, deleted)?;
        if before.settings().pairs != self.settings.pairs {
            require_languages(self.settings, &draft)?;
        }
        let mut report = pending.report();
        let vectors = self.encode(folder, &draft, &mut report)?;
        let mut commit = draft.write(number, vectors, self.progress)?;

        let removed: Vec<Record> = pending.removed.values().cloned().collect();
        commit.manifest.totals = match self.kept {
            0 => Totals::of(&records),
            _ => Totals::updated(before, &commit, &removed, &records[absorbed..])?,
        };
        drop(records);
        commit.manifest.unlearned =
            if self.kept == 0 { 0 } else { before.manifest.unlearned + pending.weight() };
        commit.manifest.ranked = ranked_pairs(self.settings, &commit.languages());
        commit.add_ranking(|commit, out| {
            commit
                .manifest
                .ranked
                .iter()
                .try_for_each(|pair| rank::prepare(commit, pair, out, self.progress))
        })?;
        Ok((commit, report))
    }

    fn encode(
        &mut self,
        folder: &Folder,
        draft: &Draft<'_>,
        report: &mut CommitReport,
    ) -> Result<Vec<Vec<Option<Vector>>>> {
        let Some(model) = &self.settings.model else {
            return Ok(draft.new_terms().map(|(_, texts)| vec![None; texts.len()]).collect());
        };
        let mut known = std::mem::take(&mut self.known);
        if self.before.settings().model.as_ref().is_some_and(|was| was.is_same_as(model)) {
            self.before.recall_vectors(self.kept, &mut known);
        }
        let count = draft.new_terms().map(|(_, texts)| texts.len()).sum();
        let mut encoding = Encoding::new(folder, self.model, count, known, self.progress);
        draft.new_terms().map(|(lang, texts)| encoding.vectors(lang, texts, report)).collect()
    }
}

/// Catches a misspelt pair before the long work of a first build.
fn require_languages(settings: &Settings, draft: &Draft<'_>) -> Result<()> {
    let held: Vec<&str> = draft.new_terms().map(|(lang, _)| lang.as_str()).collect();
    match settings.pairs.iter().flatten().flatten().find(|lang| !held.contains(&lang.as_str())) {
        Some(lang) if !held.is_empty() => Err(Error::invalid(format!(
            "a pair names {lang}, but the terms are in {}; mend --pairs",
            held.join(", ")
        ))),
        _ => Ok(()),
    }
}

fn ranked_pairs(settings: &Settings, languages: &[Lang]) -> Vec<[Lang; 2]> {
    let is_wanted = |at: usize, a: &Lang, b: &Lang| match &settings.pairs {
        Some(pairs) => pairs.iter().any(|pair| pair.contains(a) && pair.contains(b)),
        None => at == 0 || languages.len() <= FEW_LANGUAGES,
    };
    let mut pairs = Vec::new();
    for (at, a) in languages.iter().enumerate() {
        pairs.extend(
            languages[at + 1..]
                .iter()
                .filter(|b| is_wanted(at, a, b))
                .map(|b| [a.clone(), b.clone()]),
        );
    }
    pairs
}
