//! Taking terms and concepts out of an index.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::pending::Change;
use super::writer::Writer;
use crate::error::Result;
use crate::store::Probe;
use crate::term::key::{self, Keys};
use crate::term::{Concept, Lang, Record, Term};

impl Writer {
    /// Removes terms from the lists, the concepts and the accepted pairs that have them, and
    /// returns those that were not there.
    ///
    /// Letter case counts. A bare tag such as `pt` covers its variants. A concept goes with its
    /// last term. Rejections stay, and hold if the term comes back.
    pub fn remove_terms<T: AsRef<str>>(
        &mut self,
        lang: impl AsRef<str>,
        terms: impl IntoIterator<Item = T>,
    ) -> Result<Vec<T>> {
        let lang: Lang = lang.as_ref().parse()?;
        let mut terms: Vec<T> = terms.into_iter().collect();
        let mut found: FxHashMap<String, bool> =
            terms.iter().map(|term| (key::canonical(term.as_ref()), false)).collect();
        let is_covered =
            |term: &Term| *term.lang() == lang || term.lang().language() == lang.as_str();

        let (mut gone, mut trimmed) = (Vec::new(), Vec::new());
        for record in self.records_with(&lang, found.keys())? {
            let mut kept = record.listed_terms().to_vec();
            kept.retain(|term| {
                let wanted =
                    found.get_mut(&key::canonical(term.text())).filter(|_| is_covered(term));
                wanted.map(|found| *found = true).is_none()
            });
            if kept.len() == record.listed_terms().len() {
                continue;
            }
            if let (Record::Concept(concept), false) = (&record, kept.is_empty()) {
                let rest = Record::Concept(Concept { terms: kept, ..concept.clone() });
                trimmed.push(Change::new(&self.commit, rest)?);
            }
            gone.push(Change::new(&self.commit, record)?);
        }
        gone.into_iter().for_each(|change| self.pending.remove(change));
        trimmed.into_iter().for_each(|change| self.pending.put(change));
        terms.retain(|term| !found[&key::canonical(term.as_ref())]);
        Ok(terms)
    }

    /// Removes the concept that has this one's source and id or, if it has no id, its content.
    /// Returns whether there was one.
    pub fn remove_concept(&mut self, concept: &Concept) -> Result<bool> {
        let record = Record::Concept(concept.clone());
        let was_there = self.pending.current(&self.commit, record.identity())?.is_some();
        self.pending.remove(Change::new(&self.commit, record)?);
        Ok(was_there)
    }

    /// At least the records, committed or pending, that have one of these canonical texts.
    fn records_with<'a>(
        &self,
        lang: &Lang,
        texts: impl Iterator<Item = &'a String>,
    ) -> Result<Vec<Record>> {
        let (lexicon, texts) = (self.commit.lexicon(lang)?, texts.collect::<FxHashSet<_>>());
        let mut ids = BTreeSet::new();
        for text in &texts {
            for id in lexicon.find(Probe::Plain(&Keys::new(text, lang).plain))? {
                ids.extend(lexicon.uses(id)?.iter().map(|used| used.record));
            }
        }
        let stored = ids.into_iter().filter(|id| !self.pending.removed.contains_key(id));
        let has_one = |record: &&Record| {
            record.terms().iter().any(|term| texts.contains(&key::canonical(term.text())))
        };
        let pending = self.pending.added().filter(has_one).cloned().map(Ok);
        stored.map(|id| self.commit.record(id)).chain(pending).collect()
    }
}
