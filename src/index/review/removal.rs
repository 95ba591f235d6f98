//! Taking terms and concepts out of an index.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::ledger::Orphans;
use crate::error::Result;
use crate::index::Writer;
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

        let records = self.records_with(&lang, found.keys())?;
        self.amend(|ledger| {
            for record in records {
                let mut kept = record.listed_terms().to_vec();
                kept.retain(|term| {
                    let wanted =
                        found.get_mut(&key::canonical(term.text())).filter(|_| is_covered(term));
                    wanted.map(|found| *found = true).is_none()
                });
                match record {
                    _ if kept.len() == record.listed_terms().len() => {}
                    Record::Concept(old) => {
                        let mut rest = Concept { terms: kept, ..old.clone() };
                        // A file that has the terms brings them back.
                        for version in &mut rest.history {
                            version.concept.terms.retain(|term| {
                                !(is_covered(term)
                                    && found.contains_key(&key::canonical(term.text())))
                            });
                        }
                        ledger.replace(&old, rest, Orphans::Withdrawn)?;
                    }
                    other => ledger.remove(other)?,
                }
            }
            Ok(())
        })?;
        terms.retain(|term| !found[&key::canonical(term.as_ref())]);
        Ok(terms)
    }

    /// Removes the concept that has this one's source and id or, if it has no id, its content.
    /// Returns whether there was one.
    pub fn remove_concept(&mut self, concept: &Concept) -> Result<bool> {
        self.amend(|ledger| match ledger.concept(concept.identity())? {
            Some(old) => ledger.replace(&old, Concept::new(), Orphans::Withdrawn).map(|()| true),
            None => Ok(false),
        })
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
        let has_one = |record: &Record| {
            record.terms().iter().any(|term| texts.contains(&key::canonical(term.text())))
        };
        let pending = self.pending.added().filter(|record| has_one(record));
        let pending = pending.map(|record| Ok(record.into_owned()));
        stored.map(|id| self.commit.record(id)).chain(pending).collect()
    }
}
