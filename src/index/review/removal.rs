//! Taking terms and concepts out of an index.

use std::borrow::Cow;
use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::ledger::Orphans;
use crate::error::Result;
use crate::index::Writer;
use crate::store::Use;
use crate::term::{Action, Lang, Record, Term, key};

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

        self.amend(Action::Remove, |ledger| {
            records.into_iter().try_for_each(|record| {
                let Record::Concept(old) = record else { return ledger.remove(record) };
                let mut rest = ledger.begin_edit(&old)?;
                rest.terms.retain(|term| !is_unwanted(term));
                ledger.replace(&old, rest, Orphans::Withdrawn).map(drop)
            })
        })?;
        terms.retain(|term| !found.contains(&key::canonical(term.as_ref())));
        Ok(terms)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::index::tests::*;

    /// Commits, and gives the terms of each record.
    fn left(writer: &mut Writer) -> Vec<String> {
        writer.commit().unwrap();
        let texts =
            |record: Record| Vec::from_iter(record.terms().iter().map(Term::text)).join(" ");
        let mut left = Vec::from_iter(writer.commit.records(0).map(|one| texts(one.unwrap().1)));
        left.sort();
        left
    }

    #[test]
    fn a_term_leaves_lists_concepts_and_acceptances_and_its_rejections_stay() {
        for is_committed in [false, true] {
            let (_folder, mut writer) = committed([]);
            writer.add_concept(concept("1", "en:hub fr:axe fr:Axe")).unwrap();
            writer.add_concept(concept("2", "fr:axe")).unwrap();
            writer.add_terms("fr", ["axe", "pale"]).unwrap();
            writer.add_terms("en", ["axe"]).unwrap();
            writer.accept(term("en:hub"), term("fr:axe")).unwrap();
            writer.reject(term("en:yaw"), term("fr:axe")).unwrap();
            if is_committed {
                writer.commit().unwrap();
            }
            assert_eq!(writer.remove_terms("fr", ["axe", "Pale", "hub"]).unwrap(), ["Pale", "hub"]);
            assert_eq!(writer.remove_terms("fr", ["axe"]).unwrap(), ["axe"]);
            assert_eq!(left(&mut writer), ["axe", "hub Axe", "pale", "yaw axe"]);
        }
    }

    #[test]
    fn a_bare_tag_covers_its_variants_and_a_variant_only_itself() {
        for (lang, expected) in [("pt", "hub"), ("pt-BR", "hub cubo cubo")] {
            let (_folder, mut writer) =
                committed([concept("1", "en:hub pt:cubo pt-BR:cubo pt-PT:cubo")]);
            writer.remove_terms(lang, ["cubo"]).unwrap();
            assert_eq!(left(&mut writer), [expected]);
        }
    }
}
