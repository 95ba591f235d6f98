//! One commit, from pending records to a published segment.

use super::model_slot::ModelSlot;
use super::pending::Pending;
use super::{CommitReport, vectors};
use crate::error::{Error, Result};
use crate::math::Vector;
use crate::progress::{Reporter, Stage};
use crate::rank;
use crate::store::{Commit, Draft, Folder, KnownVectors, Settings, Totals, vector_key};
use crate::term::{Lang, Record, Term, key};

/// Large enough to fill the model's batches, and small enough to report and cancel promptly.
const ENCODED_AT_ONCE: usize = 1024;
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
    pub fn publish(self, folder: &mut Folder) -> Result<(Commit, CommitReport)> {
        let number = folder.next_segment()?;
        let published = self.write(folder, number).and_then(|(mut commit, report)| {
            folder.publish(&commit.manifest)?;
            commit.path = folder.path().to_owned();
            Ok((commit, report))
        });
        published.inspect_err(|_| folder.abandon(number))
    }

    fn write(mut self, folder: &Folder, number: u64) -> Result<(Commit, CommitReport)> {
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
        if before.manifest.segments.is_empty() {
            require_languages(self.settings, &draft)?;
        }
        let fingerprint =
            |settings: &Settings| settings.model.as_ref().map(|model| model.fingerprint.clone());
        if fingerprint(before.settings()) == fingerprint(self.settings) {
            before.recall_vectors(self.kept, &mut self.known);
        }
        let mut report = CommitReport::default();
        let vectors = draft.new_terms().map(|(lang, texts)| self.vectors(lang, texts, &mut report));
        let vectors = vectors.collect::<Result<Vec<_>>>()?;
        let mut commit = draft.write(number, &vectors, self.progress)?;
        drop(vectors);

        let removed: Vec<Record> = pending.removed.values().cloned().collect();
        commit.manifest.totals = match self.kept {
            0 => Totals::of(&records),
            _ => Totals::updated(before, &commit, &removed, &records[absorbed..])?,
        };
        drop(records);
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

    /// A vector for each text. The model is touched only if one of them is new.
    fn vectors(
        &mut self,
        lang: &Lang,
        texts: &[String],
        report: &mut CommitReport,
    ) -> Result<Vec<Option<Vector>>> {
        if self.settings.model.is_none() {
            return Ok(vec![None; texts.len()]);
        }
        let recalled = |text: &String| self.known.remove(&vector_key(lang, text));
        let mut vectors: Vec<Option<Option<Vector>>> = texts.iter().map(recalled).collect();
        let mut missing: Vec<usize> =
            (0..texts.len()).filter(|&row| vectors[row].is_none()).collect();
        // Phrases of one length share a batch, so sorting makes the batches fuller.
        missing.sort_by_key(|&row| texts[row].len());
        let model = (!missing.is_empty()).then(|| self.model.get()).transpose()?;
        if let Some(encoder) = model.as_ref().and_then(|model| model.encoder()) {
            let tally =
                self.progress.start(Stage::Encode, lang.as_str(), Some(missing.len() as u64))?;
            for rows in missing.chunks(ENCODED_AT_ONCE) {
                let phrases: Vec<String> =
                    rows.iter().map(|&row| key::canonical(&texts[row])).collect();
                let phrases: Vec<&str> = phrases.iter().map(String::as_str).collect();
                for ((&row, phrase), vector) in
                    rows.iter().zip(&phrases).zip(vectors::encode(encoder, lang, &phrases)?)
                {
                    if vector.is_none() {
                        report.unknown.push(Term::in_lang(lang.clone(), &texts[row])?);
                    } else if encoder.truncates(phrase)? {
                        report.truncated.push(Term::in_lang(lang.clone(), &texts[row])?);
                    }
                    vectors[row] = Some(vector);
                }
                report.encoded += rows.len();
                tally.advance(rows.len() as u64)?;
            }
        }
        Ok(vectors.into_iter().map(Option::flatten).collect())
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
