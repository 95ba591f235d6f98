//! What a termbase says about one language's terms, and about their translations.

use std::collections::HashMap;

use crate::error::Result;
use crate::index::Snapshot;
use crate::term::key::Keys;
use crate::term::{Closeness, Decision, Lang, Record, Term, Verdict};

#[derive(Default)]
pub(crate) struct TermbaseEntry {
    pub text: String,
    pub is_approved: bool,
    is_forbidden: bool,
    pub translations: Vec<String>,
    pub rejected: Vec<String>,
}

/// A ruling on a term holds for its inflections too, since texts are full of them.
pub(crate) struct Termbase {
    lang: Lang,
    by_stem: HashMap<String, Vec<TermbaseEntry>>,
}

impl Termbase {
    pub fn new(snapshot: Option<&Snapshot>, lang: &Lang, to: Option<&Lang>) -> Result<Termbase> {
        let mut termbase = Termbase { lang: lang.clone(), by_stem: HashMap::new() };
        for record in snapshot.into_iter().flat_map(Snapshot::records) {
            let record = record?;
            let is_rejection = match record {
                Record::Concept(_)
                | Record::Decision(Decision { verdict: Verdict::Accepted, .. }) => false,
                Record::Decision(Decision { verdict: Verdict::Rejected, .. }) => true,
                Record::Candidate(_) | Record::Harvested(_) => continue,
            };
            let is_translation =
                |term: &&Term| to.is_some_and(|to| to.accepts(term.lang())) && !term.is_forbidden();
            let others =
                || record.terms().iter().filter(is_translation).map(|term| term.text().to_owned());
            for term in record.terms().iter().filter(|term| lang.accepts(term.lang())) {
                let entry = termbase.entry(term.text());
                entry.is_forbidden |= term.is_forbidden();
                entry.is_approved |= !term.is_forbidden() && !is_rejection;
                if is_rejection { &mut entry.rejected } else { &mut entry.translations }
                    .extend(others());
            }
        }
        Ok(termbase)
    }

    fn entry(&mut self, text: &str) -> &mut TermbaseEntry {
        let entries = self.by_stem.entry(Keys::new(text, &self.lang).stemmed).or_default();
        let at = entries.iter().position(|entry| entry.text == text).unwrap_or(entries.len());
        if at == entries.len() {
            entries.push(TermbaseEntry { text: text.to_owned(), ..TermbaseEntry::default() });
        }
        &mut entries[at]
    }

    pub fn entries(&self) -> impl Iterator<Item = &TermbaseEntry> {
        self.by_stem.values().flatten()
    }

    /// The entries that the text is a form of, nearest first.
    pub fn about(&self, text: &str) -> Vec<&TermbaseEntry> {
        if self.by_stem.is_empty() {
            return Vec::new();
        }
        let keys = Keys::new(text, &self.lang);
        let entries = self.by_stem.get(&keys.stemmed).into_iter().flatten();
        let mut found: Vec<_> = entries
            .filter_map(|entry| Some((closeness(&keys, &entry.text, &self.lang)?, entry)))
            .collect();
        found.sort_by_key(|&(closeness, _)| closeness);
        found.into_iter().map(|(_, entry)| entry).collect()
    }

    pub fn approves(&self, text: &str) -> bool {
        self.about(text).iter().any(|entry| entry.is_approved)
    }

    /// The nearest ruling counts, and one concept may approve what another forbids.
    pub fn forbids(&self, text: &str) -> bool {
        let ruled =
            self.about(text).into_iter().find(|entry| entry.is_approved || entry.is_forbidden);
        ruled.is_some_and(|entry| !entry.is_approved)
    }
}

fn closeness(keys: &Keys, text: &str, lang: &Lang) -> Option<Closeness> {
    keys.closeness(&Keys::new(text, lang)).filter(|&closeness| closeness <= Closeness::Inflection)
}

/// Whether two texts are forms of one term.
pub(super) fn are_one(a: &str, b: &str, lang: &Lang) -> bool {
    closeness(&Keys::new(a, lang), b, lang).is_some()
}
