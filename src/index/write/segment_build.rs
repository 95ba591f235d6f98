//! One segment, from pending records to its files.

use std::borrow::Cow;

use super::encoding::Encoding;
use super::merge_policy::{self, Plan};
use super::report::CommitReport;
use super::writer::Writer;
use crate::error::{Error, Result};
use crate::index::matching::stored_terms::StoredTerms;
use crate::rank::{self, Effort};
use crate::remedy::Remedy;
use crate::store::{Commit, Draft, KnownVectors, Lexicon, NewTerms, TermId, Totals, VectorSink};
use crate::term::Lang;

impl Writer {
    /// Writes a segment of the pending records and of those that it absorbs. Nothing is published.
    pub(super) fn write_segment(&self, plan: Plan, number: u64) -> Result<(Commit, CommitReport)> {
        let Writer { commit: before, pending, budget, .. } = self;
        let Plan { kept, may_learn } = plan;
        let base = match kept {
            0 => Commit::empty(self.folder.path(), self.settings.clone()),
            _ => before.prefix(kept),
        };
        let stays = |id: &_| before.is_live(*id) && !pending.removed.contains_key(id);
        let absorbed = (base.end()..before.end()).filter(stays);
        let first_pending = base.end() + absorbed.clone().count() as u32;
        let records = absorbed.map(|id| before.record(id));
        let records = records.chain(pending.added().map(|record| Ok(record.into_owned())));
        let deleted = before.deleted().chain(pending.removed.keys().copied());
        let mut deleted: Vec<_> =
            deleted.filter(|&id| id < base.end() && base.is_live(id)).collect();
        deleted.sort_unstable();

        let draft = Draft::new(&base, records, deleted, budget)?;
        if before.settings().pairs != self.settings.pairs {
            require_languages(self.settings.pairs.iter().flatten(), &draft)
                .map_err(|error| error.with_remedy(Remedy::Pairs))?;
        }
        let stated = self.settings.overlaps.iter();
        let stated = stated.filter(|stated| !before.settings().overlaps.contains(stated));
        require_languages(stated.filter_map(|stated| stated.pair.as_ref()), &draft)?;
        let mut report = pending.report();
        let mut commit = self.encode_and_write(&base, number, draft, &mut report)?;

        commit.manifest.upgraded = before.manifest.upgraded;
        commit.manifest.totals = match kept {
            0 => Totals::of(commit.records(0).map(|record| Ok(record?.1)))?,
            _ => {
                let removed = pending.removed.values().map(|record| (Cow::Borrowed(record), -1));
                let added = pending.added().map(|record| (record, 1));
                Totals::updated(before, &commit, added.chain(removed))?
            }
        };
        let is_afresh = kept == 0 && may_learn;
        commit.manifest.unlearned =
            if is_afresh { 0 } else { before.manifest.unlearned + pending.weight() };
        let was_ranked = |[a, b]: &[Lang; 2]| {
            before.manifest.ranked.iter().any(|pair| pair.contains(a) && pair.contains(b))
        };
        commit.manifest.ranked = merge_policy::pairs_to_rank(&commit);
        commit.manifest.ranked.retain(|pair| may_learn || was_ranked(pair));
        // With no absorbed record gone, every term has the id that it had.
        let earlier = (first_pending == before.end()).then_some(before);
        commit.add_ranking(|commit, pair| {
            let effort = match may_learn {
                false => Effort::Revise,
                true if is_afresh || !was_ranked(pair) => Effort::Learn,
                true => Effort::ReviseOrLearn,
            };
            rank::prepare(commit, pair, effort, earlier, &variants, budget, &self.options.progress)
        })?;
        Ok((commit, report))
    }

    fn encode_and_write(
        &self,
        base: &Commit,
        number: u64,
        draft: Draft<'_>,
        report: &mut CommitReport,
    ) -> Result<Commit> {
        let Writer { commit: before, settings, budget, .. } = self;
        let progress = &self.options.progress;
        let (mut stored, mut readout) = (KnownVectors::new(budget), None);
        let mut encoding = Encoding::new(&self.model, progress);
        // An index that stops being fast is encoded again.
        if settings.fast || !before.settings().fast {
            if self.keeps_model() {
                readout = before.readout()?.or(self.carried_readout.clone());
                stored.recall(before, base.manifest.segments.len());
            }
            encoding.known = vec![&self.known, &stored];
        }
        let mut new_readout = None;
        if settings.fast {
            let used = encoding.use_readout(readout, &draft.languages)?;
            if base.readout()?.is_none() {
                new_readout = used;
            }
        }
        let count = draft.languages.iter().map(|new| new.texts.len()).sum();
        let encoding = encoding.resumable(&self.folder, count, budget);
        let encode = |new: &NewTerms, sink: VectorSink<'_>| {
            encoding.stream(&new.lang, &new.texts, report, sink)
        };
        draft.write(number, new_readout.as_ref(), encode, progress)
    }
}

fn variants(lexicon: &Lexicon, id: TermId) -> Result<Vec<TermId>> {
    let terms = StoredTerms::new(lexicon.lang().clone(), lexicon.clone());
    Ok(terms.forms(&terms.keys(id)?)?.iter().map(|found| found.id).collect())
}

/// Catches a misspelt pair before the long work of a first build.
fn require_languages<'a>(
    pairs: impl Iterator<Item = &'a [Lang; 2]>,
    draft: &Draft<'_>,
) -> Result<()> {
    let held: Vec<&str> = draft.languages.iter().map(|new| new.lang.as_str()).collect();
    match pairs.flatten().find(|lang| !held.contains(&lang.as_str())) {
        Some(lang) if !held.is_empty() => Err(Error::invalid(format!(
            "a pair names {lang}, but the terms are in {}; name other pairs",
            held.join(", ")
        ))),
        _ => Ok(()),
    }
}
