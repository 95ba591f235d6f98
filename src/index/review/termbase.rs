//! The termbase as people see it: concepts by id or by term, and what is approved in each.

use super::ledger::Ledger;
use crate::error::{Error, Result};
use crate::index::Snapshot;
use crate::index::rules::Verdicts;
use crate::term::key::Keys;
use crate::term::{Closeness, Concept, Entry, Record, Term};

/// The first call with an id reads every record once. Later ones read only what they return.
impl Snapshot {
    /// The concept with this id. There are several only if several sources use the id.
    pub fn concepts_with_id(&self, id: &str) -> Result<Vec<Concept>> {
        self.consult(|ledger| ledger.with_id(id).map(shown))
    }

    /// The concepts that have a term, forbidden or not. If no concept has the term in this letter
    /// case, other letter cases count.
    ///
    /// ```
    /// # use termbridge::{Concept, Model, Term, Writer};
    /// # let folder = tempfile::tempdir()?;
    /// # let mut writer = Writer::create(folder.path(), Model::none())?;
    /// writer.add_concept(Concept::new().with_id("7").with_term(Term::new("en", "hub")?))?;
    /// writer.commit()?;
    /// let snapshot = writer.snapshot();
    /// let found = snapshot.concepts_with_term("en", "Hub")?;
    /// assert_eq!(snapshot.id_of(&found[0])?, "7");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn concepts_with_term(&self, lang: impl AsRef<str>, text: &str) -> Result<Vec<Concept>> {
        let term = Term::new(lang, text)?;
        let keys = Keys::new(text, term.lang());
        let mut found = self.consult(|ledger| ledger.concepts_with(&term))?;
        let nearest = |concept: &Concept| {
            let served = concept.terms.iter().filter(|own| term.lang().accepts(own.lang()));
            served.filter_map(|own| keys.closeness(&Keys::new(own.text(), term.lang()))).min()
        };
        let best = found.iter().filter_map(nearest).min().filter(|&best| best <= Closeness::Case);
        found.retain(|concept| best.is_some() && nearest(concept) == best);
        Ok(shown(found))
    }

    /// The id that names this concept alone: the concept's own id, or `SOURCE:ID` if another source
    /// uses that id too. A concept without an id is named by a hash that starts with `tb`.
    pub fn id_of(&self, concept: &Concept) -> Result<String> {
        self.consult(|ledger| ledger.id_of(concept))
    }

    /// Gives a concept the id of [`id_of`](Snapshot::id_of), as the command and the server show it.
    pub fn with_unique_id(&self, concept: Concept) -> Result<Concept> {
        let id = self.id_of(&concept)?;
        Ok(concept.with_id(id))
    }

    /// Every concept, with what decisions say of its pairs.
    pub(crate) fn entries(&self) -> Result<Vec<Entry>> {
        let (mut concepts, mut decisions) = (Vec::new(), Vec::new());
        for record in self.commit.records(0) {
            match record?.1 {
                Record::Concept(concept) => concepts.push(concept),
                Record::Decision(decision) => decisions.push(decision),
                Record::Candidate(_) | Record::Harvested(_) => {}
            }
        }
        let verdicts = Verdicts::from_iter(decisions);
        self.consult(|ledger| {
            concepts.into_iter().map(|one| ledger.entry(one, &verdicts)).collect()
        })
    }
}

/// Stands between a handle and a number, where the handle alone is taken.
const COPY: char = 'x';

fn shown(concepts: Vec<Concept>) -> Vec<Concept> {
    concepts.iter().map(Concept::without_versions).collect()
}

impl Ledger<'_> {
    pub fn id_of(&self, concept: &Concept) -> Result<String> {
        Ok(match (concept.id(), concept.source()) {
            (Some(id), _) if self.with_id(id)?.len() <= 1 => id.to_owned(),
            (Some(id), Some(source)) => format!("{source}:{id}"),
            (Some(_), None) => concept.handle(),
            // A concept that once said the same has kept this handle as its id.
            (None, _) => {
                let (handle, mut copy) = (concept.handle(), 1);
                let mut id = handle.clone();
                while self.named(&id)?.iter().any(|other| other.id.is_some()) {
                    copy += 1;
                    id = format!("{handle}{COPY}{copy}");
                }
                id
            }
        })
    }

    pub fn with_id(&self, id: &str) -> Result<Vec<Concept>> {
        let mut found = self.named(id)?;
        if let (true, Some((handle, _))) = (found.is_empty(), id.split_once(COPY)) {
            for copy in self.named(handle)? {
                if copy.id.is_none() && self.id_of(&copy)? == id {
                    found.push(copy);
                }
            }
        }
        // An id that a concept has comes before one that another had.
        if found.iter().any(|concept| concept.id() == Some(id)) {
            found.retain(|concept| concept.id() == Some(id));
        }
        for (at, _) in id.match_indices(':') {
            if found.is_empty() {
                let qualified = Concept::new().with_source(&id[..at]).with_id(&id[at + 1..]);
                found = self.named(&qualified.handle())?;
            }
        }
        Ok(found)
    }

    pub fn only(&self, id: &str) -> Result<Concept> {
        let mut found = self.with_id(id)?;
        if found.len() > 1 {
            let name = |concept: &Concept| {
                concept.source().map_or(concept.handle(), |source| format!("{source}:{id}"))
            };
            let names = found.iter().map(name).collect::<Vec<_>>().join(" or ");
            return Err(Error::invalid(format!(
                "several sources use the id {id:?}; write {names}"
            )));
        }
        found.pop().ok_or_else(|| Error::invalid(format!("no concept has the id {id:?}; check it")))
    }

    fn entry(&self, concept: Concept, verdicts: &Verdicts) -> Result<Entry> {
        let mut overruled = Vec::new();
        for (at, term) in concept.terms.iter().enumerate() {
            if term.reviewed && !term.is_forbidden() && self.is_overruled(term)? {
                overruled.push(at);
            }
        }
        let rejected = verdicts.rejected_in(&concept);
        Ok(Entry::new(concept, rejected, overruled))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::index::Edit;
    use crate::index::tests::*;

    fn all_spelt(concepts: Result<Vec<Concept>>) -> Vec<String> {
        concepts.unwrap().iter().map(spelt).collect()
    }

    #[test]
    fn a_term_is_found_in_another_letter_case_only_if_no_concept_has_this_one() {
        let (_folder, writer) =
            committed([concept("1", "en:hub fr:Hub"), concept("2", "en:Hub! en:boss")]);
        let found = |text| all_spelt(writer.snapshot().concepts_with_term("en", text));
        assert_eq!(found("Hub"), ["Hub boss"]);
        assert_eq!(found("HUB"), ["hub Hub", "Hub boss"]);
        assert!(found("hubs").is_empty());
    }

    #[test]
    fn an_id_that_several_sources_use_needs_its_source() {
        let stored = [
            concept("7", "en:hub").with_source("a:b"),
            concept("7", "en:yaw").with_source("c"),
            concept("8", "en:tip").with_source("c"),
            Concept::new().with_term(term("en:fin")),
        ];
        let (_folder, writer) = committed(stored.clone());
        let snapshot = writer.snapshot();
        let ids = stored.clone().map(|own| snapshot.with_unique_id(own).unwrap().id.unwrap());
        assert_eq!(ids, ["a:b:7", "c:7", "8", &stored[3].handle()]);
        for (id, concept) in ids.iter().zip(stored) {
            assert_eq!(snapshot.consult(|ledger| ledger.only(id)).unwrap(), concept);
        }
        assert_eq!(all_spelt(snapshot.concepts_with_id("7")), ["hub", "yaw"]);
        let refusal = |id| snapshot.consult(|ledger| ledger.only(id)).unwrap_err().to_string();
        assert!(refusal("7").ends_with("write a:b:7 or c:7"));
        assert!(refusal("c:9").starts_with("no concept has the id"));
    }

    #[test]
    fn the_id_of_a_merged_concept_leads_to_the_merge_unless_another_concept_has_it() {
        let (_folder, mut writer) = committed([concept("1", "en:hub"), concept("2", "en:boss")]);
        writer.merge(["1", "2"]).unwrap();
        writer.commit().unwrap();
        let merged = writer.snapshot().concepts_with_id("2").unwrap();
        assert_eq!(merged, [concept("1", "en:hub en:boss")]);
        writer.add_concept(concept("2", "en:yaw")).unwrap();
        assert_eq!(spelt(&writer.edit("2", [Edit::Add(term("fr:lacet"))]).unwrap()), "yaw lacet");
    }

    #[test]
    fn an_entry_has_its_rejected_pairs_and_the_reviewed_terms_that_another_entry_forbids() {
        let (_folder, mut writer) = committed([
            concept("1", "en:hub fr:moyeu+ fr:axe+ fr:noyau!+ fr:pivot fr:Noyau!"),
            concept("2", "fr:axe! fr:noyau! fr:pivot!"),
        ]);
        writer.reject(term("en:hub"), term("fr:pivot")).unwrap();
        writer.commit().unwrap();
        let entries = writer.snapshot().entries().unwrap();
        let hub = entries.iter().find(|entry| entry.concept.id() == Some("1")).unwrap();
        assert_eq!(
            (entries.len(), &hub.rejected[..], &hub.overruled[..]),
            (2, &[[0, 4]][..], &[2][..])
        );
    }
}
