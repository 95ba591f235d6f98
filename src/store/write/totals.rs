//! The counts that the manifest keeps, so that describing an index reads nothing else.

use std::borrow::Cow;
use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use crate::error::Result;
use crate::store::{Commit, Totals, VectorKey, vector_key};
use crate::term::{Lang, Record, Term};

impl Totals {
    /// Counts all the records of a commit.
    pub fn of(records: impl Iterator<Item = Result<Record>>) -> Result<Totals> {
        let (mut totals, mut seen) = (Totals::default(), SeenTerms::default());
        for record in records {
            let record = record?;
            totals.count(&record, 1);
            record.listed_terms().iter().for_each(|term| _ = seen.insert(term));
        }
        totals.terms = seen.0.into_iter().map(|(lang, terms)| (lang, terms.len())).collect();
        Ok(totals)
    }

    /// Counts only what changed between two commits: records that came, with 1, or went, with -1.
    pub fn updated<'a>(
        before: &Commit,
        after: &Commit,
        changes: impl Iterator<Item = (Cow<'a, Record>, isize)>,
    ) -> Result<Totals> {
        let (mut totals, mut seen) = (before.manifest.totals.clone(), SeenTerms::default());
        for (record, change) in changes {
            totals.count(&record, change);
            for term in record.listed_terms().iter().filter(|term| seen.insert(term)) {
                let (was, is) = (is_listed(before, term)?, is_listed(after, term)?);
                let total = totals.terms.entry(term.lang().clone()).or_default();
                *total = (*total + usize::from(is)).saturating_sub(was.into());
            }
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

/// The distinct spellings under each full tag.
#[derive(Default)]
struct SeenTerms(BTreeMap<Lang, FxHashSet<VectorKey>>);

impl SeenTerms {
    fn insert(&mut self, term: &Term) -> bool {
        self.0.entry(term.lang().clone()).or_default().insert(vector_key(term.lang(), term.text()))
    }
}

fn is_listed(commit: &Commit, term: &Term) -> Result<bool> {
    let lexicon = commit.lexicon(term.lang())?;
    let Some((id, variant)) = lexicon.locate(term)? else { return Ok(false) };
    lexicon.is_used(id, |used| used.is_listing() && used.variant == variant)
}
