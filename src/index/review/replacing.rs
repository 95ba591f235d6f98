//! Putting one term in another's place throughout a termbase.

use super::ledger::Orphans;
use crate::error::{Error, Result};
use crate::index::Writer;
use crate::term::{Action, Concept, Record, Status, Term, Verdict};

impl Writer {
    /// Puts a new term in the place of an old one in every concept that allows the old one, and
    /// forbids the old one there. Returns those concepts as they now are.
    ///
    /// The new term takes the old one's place and status. The old one keeps its fields, and can
    /// still be looked up. Letter case counts, and a bare tag such as `pt` covers its variants.
    ///
    /// ```
    /// # use termbridge::{Model, Term, Writer};
    /// # let folder = tempfile::tempdir()?;
    /// # let mut writer = Writer::create(folder.path(), Model::none())?;
    /// writer.accept(Term::new("en", "email")?, Term::new("fr", "mél")?)?;
    /// writer.replace_term(Term::new("fr", "mél")?, "courriel")?;
    /// writer.commit()?;
    /// let answer = writer.snapshot().pair("en", "fr")?.lookup("email")?;
    /// assert_eq!((answer[0].term(), answer.len()), ("courriel", 1));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn replace_term(&mut self, old: Term, new: &str) -> Result<Vec<Concept>> {
        if Term::in_lang(old.lang().clone(), new)?.is_spelt_as(&old) {
            return Err(Error::invalid("the new term is the old one; give another"));
        }
        let is_old = |term: &Term| {
            let lang = old.lang();
            (term.lang() == lang || term.lang().language() == lang.as_str())
                && term.is_same_as(&old)
                && !term.is_forbidden()
        };
        self.amend(Action::Replace, |ledger| {
            let mut replaced = Vec::new();
            for stored in
                ledger.concepts_with(&old)?.iter().filter(|own| own.terms.iter().any(is_old))
            {
                let mut concept = ledger.begin_edit(stored)?;
                while let Some(at) = concept.terms.iter().position(is_old) {
                    let successor = Term::in_lang(concept.terms[at].lang().clone(), new)?;
                    ledger.lift_rejections(&concept, &successor)?;
                    supersede(&mut concept, at, successor);
                }
                for decision in ledger.decisions_with(&old)? {
                    let has_it = decision.terms.iter().any(is_old) && stored.holds(&decision.terms);
                    if decision.verdict == Verdict::Accepted && has_it {
                        ledger.remove(Record::Decision(decision))?;
                    }
                }
                replaced
                    .push(ledger.replace(stored, concept, Orphans::Withdrawn)?.without_versions());
            }
            if replaced.is_empty() {
                let (lang, text) = (old.lang(), old.text());
                let message =
                    format!("no concept allows the {lang} term {text:?}; check its letter case");
                return Err(Error::invalid(message));
            }
            Ok(replaced)
        })
    }
}

/// Puts a term in the place of the one at a position, which moves to the end and is forbidden.
fn supersede(concept: &mut Concept, at: usize, mut successor: Term) {
    let mut old = concept.terms.remove(at);
    let (mut place, mut status) = (at, old.status());
    // A synonym that takes over keeps its fields, and the better of the two places and statuses.
    if let Some(own) = concept.terms.iter().position(|own| own.is_spelt_as(&successor)) {
        successor = concept.terms.remove(own);
        place = at.min(own);
        status = std::cmp::min_by_key(status, successor.status(), |&own| Status::precedence(own));
    }
    successor.set_status(status);
    old.set_status(Some(Status::Forbidden));
    old.fields.retain(|field| !field.is_review());
    (old.reviewed, successor.reviewed) = (false, false);
    concept.terms.insert(place, successor);
    concept.terms.push(old);
}
