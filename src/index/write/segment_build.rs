//! One segment, from pending records to its files.

use super::encoding::Encoding;
use super::merge_policy::{self, Plan};
use super::pending::Pending;
use super::report::CommitReport;
use crate::error::{Error, Result};
use crate::index::model::slot::ModelSlot;
use crate::math::Vector;
use crate::progress::Reporter;
use crate::rank::{self, Effort};
use crate::remedy::Remedy;
use crate::store::{Commit, Draft, Folder, KnownVectors, Settings, Totals};
use crate::term::{Lang, Record};

pub(super) struct SegmentBuild<'a> {
    pub before: &'a Commit,
    pub plan: Plan,
    pub pending: &'a Pending,
    pub settings: &'a Settings,
    pub model: &'a ModelSlot,
    pub progress: &'a Reporter,
    pub known: KnownVectors,
}

impl SegmentBuild<'_> {
    pub fn write(mut self, folder: &Folder, number: u64) -> Result<(Commit, CommitReport)> {
        let SegmentBuild { before, pending, .. } = self;
        let base = match self.plan.kept {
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
            require_languages(self.settings.pairs.iter().flatten(), &draft)
                .map_err(|error| error.with_remedy(Remedy::Pairs))?;
        }
        let stated = self.settings.overlaps.iter();
        let stated = stated.filter(|stated| !before.settings().overlaps.contains(stated));
        require_languages(stated.filter_map(|stated| stated.pair.as_ref()), &draft)?;
        let mut report = pending.report();
        let vectors = self.encode(folder, &draft, &mut report)?;
        let mut commit = draft.write(number, vectors, self.progress)?;

        let removed: Vec<Record> = pending.removed.values().cloned().collect();
        commit.manifest.totals = match self.plan.kept {
            0 => Totals::of(&records),
            _ => Totals::updated(before, &commit, &removed, &records[absorbed..])?,
        };
        drop(records);
        let Plan { kept, may_learn } = self.plan;
        let is_afresh = kept == 0 && may_learn;
        commit.manifest.unlearned =
            if is_afresh { 0 } else { before.manifest.unlearned + pending.weight() };
        let was_ranked = |[a, b]: &[Lang; 2]| {
            before.manifest.ranked.iter().any(|pair| pair.contains(a) && pair.contains(b))
        };
        commit.manifest.ranked = merge_policy::pairs_to_rank(&commit);
        commit.manifest.ranked.retain(|pair| may_learn || was_ranked(pair));
        commit.add_ranking(|commit, pair| {
            let effort = match may_learn {
                false => Effort::Revise,
                true if is_afresh || !was_ranked(pair) => Effort::Learn,
                true => Effort::ReviseOrLearn,
            };
            rank::prepare(commit, pair, effort, self.progress)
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
            self.before.recall_vectors(self.plan.kept, &mut known);
        }
        let count = draft.new_terms().map(|(_, texts)| texts.len()).sum();
        let mut encoding = Encoding::new(folder, self.model, count, known, self.progress);
        draft.new_terms().map(|(lang, texts)| encoding.vectors(lang, texts, report)).collect()
    }
}

/// Catches a misspelt pair before the long work of a first build.
fn require_languages<'a>(
    pairs: impl Iterator<Item = &'a [Lang; 2]>,
    draft: &Draft<'_>,
) -> Result<()> {
    let held: Vec<&str> = draft.new_terms().map(|(lang, _)| lang.as_str()).collect();
    match pairs.flatten().find(|lang| !held.contains(&lang.as_str())) {
        Some(lang) if !held.is_empty() => Err(Error::invalid(format!(
            "a pair names {lang}, but the terms are in {}; name other pairs",
            held.join(", ")
        ))),
        _ => Ok(()),
    }
}
