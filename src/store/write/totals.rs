//! The counts that the manifest keeps, so that describing an index reads nothing else.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use crate::error::Result;
use crate::store::commit::Commit;
use crate::store::manifest::Totals;
use crate::term::{Lang, Record};

impl Totals {
    /// Counts from nothing.
    pub fn of(records: &[Record]) -> Totals {
        let mut totals = Totals::default();
        let mut distinct = FxHashSet::default();
        for record in records {
            totals.count(record, 1);
            distinct.extend(record.listed_terms().iter().map(|term| (term.lang(), term.text())));
        }
        for (lang, _) in distinct {
            *totals.terms.entry(lang.clone()).or_default() += 1;
        }
        totals
    }

    /// Counts only what changed between two commits.
    pub fn updated(
        before: &Commit,
        after: &Commit,
        removed: &[Record],
        added: &[Record],
    ) -> Result<Totals> {
        let mut totals = before.manifest.totals.clone();
        added.iter().for_each(|record| totals.count(record, 1));
        removed.iter().for_each(|record| totals.count(record, -1));
        let mut touched = BTreeMap::<&Lang, BTreeSet<&str>>::new();
        for term in removed.iter().chain(added).flat_map(Record::listed_terms) {
            touched.entry(term.lang()).or_default().insert(term.text());
        }
        for (lang, texts) in touched {
            let (was, is) =
                (count_listed(before, lang, &texts)?, count_listed(after, lang, &texts)?);
            let total = totals.terms.entry(lang.clone()).or_default();
            *total = (*total + is).saturating_sub(was);
        }
        totals.terms.retain(|_, total| *total > 0);
        Ok(totals)
    }

    fn count(&mut self, record: &Record, change: isize) {
        match record {
            Record::Concept(_) => self.concepts = self.concepts.saturating_add_signed(change),
            Record::Decision(_) => self.decisions = self.decisions.saturating_add_signed(change),
            Record::Candidate(_) | Record::Harvested(_) => {}
        }
    }
}

fn count_listed(commit: &Commit, tag: &Lang, texts: &BTreeSet<&str>) -> Result<usize> {
    let lexicon = commit.lexicon(tag)?;
    let variant = lexicon.variants().iter().position(|variant| variant == tag);
    let mut count = 0;
    for text in texts {
        if let Some(id) = lexicon.id_of(text)? {
            count +=
                usize::from(lexicon.is_used(id, |used| {
                    used.is_listing() && Some(used.variant.into()) == variant
                })?);
        }
    }
    Ok(count)
}
