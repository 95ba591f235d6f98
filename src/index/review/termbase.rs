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
        Ok(match (concept.id(), concept.source()) {
            (Some(id), _) if self.consult(|ledger| ledger.with_id(id))?.len() <= 1 => id.to_owned(),
            (Some(id), Some(source)) => format!("{source}:{id}"),
            _ => concept.handle(),
        })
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

fn shown(concepts: Vec<Concept>) -> Vec<Concept> {
    concepts.iter().map(Concept::without_history).collect()
}

impl Ledger<'_> {
    fn with_id(&self, id: &str) -> Result<Vec<Concept>> {
        let mut found = self.named(id)?;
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

    pub(super) fn only(&self, id: &str) -> Result<Concept> {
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
