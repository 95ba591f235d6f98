//! Taking terms and concepts out of an index.

use std::borrow::Cow;
use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::ledger::Orphans;
use crate::error::Result;
use crate::index::Writer;
use crate::store::Use;
use crate::term::{Lang, Record, Term, key};

impl Writer {
    /// Removes terms from the lists, the concepts and the accepted pairs that have them, and
    /// returns those that were not there.
    ///
    /// Letter case counts. A bare tag such as `pt` covers its variants. A concept goes with its
    /// last term. Rejections stay, and hold if the term comes back.
    ///
    /// ```
    /// # use termbridge::{Model, Writer};
    /// # let folder = tempfile::tempdir()?;
    /// # let mut writer = Writer::create(folder.path(), Model::none())?;
    /// writer.add_terms("fr", ["moyeu", "moulin"])?;
    /// assert_eq!(writer.remove_terms("fr", ["moulin", "Moyeu"])?, ["Moyeu"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn remove_terms<T: AsRef<str>>(
        &mut self,
        lang: impl AsRef<str>,
        terms: impl IntoIterator<Item = T>,
    ) -> Result<Vec<T>> {
        let lang: Lang = lang.as_ref().parse()?;
        let mut terms: Vec<T> = terms.into_iter().collect();
        let texts: FxHashSet<String> =
            terms.iter().map(|term| key::canonical(term.as_ref())).collect();
        let is_unwanted = |term: &Term| {
            (*term.lang() == lang || term.lang().language() == lang.as_str())
                && texts.contains(&key::canonical(term.text()))
        };
        let has_one = |record: &Record| record.listed_terms().iter().any(is_unwanted);

        let (lexicon, mut ids) = (self.commit.lexicon(&lang)?, BTreeSet::new());
        for text in &texts {
            ids.extend(lexicon.records_with(text, Use::is_listing)?);
        }
        ids.retain(|id| !self.pending.removed.contains_key(id));
        let mut records =
            ids.iter().map(|&id| self.commit.record(id)).collect::<Result<Vec<_>>>()?;
        records.retain(has_one);
        records.extend(self.pending.added().filter(|record| has_one(record)).map(Cow::into_owned));
        let found = records.iter().flat_map(Record::terms).filter(|term| is_unwanted(term));
        let found: FxHashSet<String> = found.map(|term| key::canonical(term.text())).collect();

        self.amend(|ledger| {
            records.into_iter().try_for_each(|record| {
                let Record::Concept(old) = record else { return ledger.remove(record) };
                let mut rest = old.clone();
                rest.terms.retain(|term| !is_unwanted(term));
                // The earlier versions lose the terms too, so a file that has them brings them back.
                for version in &mut rest.history {
                    version.concept.terms.retain(|term| !is_unwanted(term));
                }
                ledger.replace(&old, rest, Orphans::Withdrawn)
            })
        })?;
        terms.retain(|term| !found.contains(&key::canonical(term.as_ref())));
        Ok(terms)
    }
}
