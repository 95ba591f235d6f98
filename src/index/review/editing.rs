//! Adding, editing and merging concepts.

use super::ledger::{Ledger, Orphans};
use crate::error::{Error, Result};
use crate::index::Writer;
use crate::term::{Concept, Field, Record, Role, Status, Term, key};

/// One step of [`Writer::edit`]. A term that is to be changed is found by its language and text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Edit {
    /// Adds a term.
    Add(Term),
    /// Takes a term out.
    Remove(Term),
    /// Gives a term another text. Its status and its fields stay.
    Rename(Term, String),
    /// Sets or clears a term's status.
    Status(Term, Option<Status>),
    /// Rewrites the concept's one definition, or else sets one of no stated language.
    Definition(String),
    /// Sets the concept's field of this name and language. A blank value removes it.
    Field(Field),
    /// The same for a field of a term.
    TermField(Term, Field),
}

/// A concept that the next commit adds, changes or removes.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Change {
    /// `None` for a concept that is new.
    pub before: Option<Concept>,
    /// `None` for a concept that is removed.
    pub after: Option<Concept>,
}

/// An `id` here is one that [`Snapshot::id_of`](crate::Snapshot::id_of) gives. What is edited stays
/// so when a file comes again that has not itself changed that part.
impl Writer {
    /// Adds an approved concept. It replaces any with the same source and id, and keeps the terms
    /// that reviews gave to that one.
    pub fn add_concept(&mut self, mut concept: Concept) -> Result<()> {
        concept.validate()?;
        self.amend(|ledger| match ledger.concept(concept.identity())? {
            Some(earlier) if earlier != concept => {
                concept.inherit(&earlier);
                ledger.replace(&earlier, concept, Orphans::Kept)
            }
            _ => ledger.put(Record::Concept(concept)),
        })
    }

    /// Changes a concept, and returns it as it now is. Its id stays.
    ///
    /// ```
    /// # use termbridge::{Concept, Edit, Model, Status, Term, Writer};
    /// # let folder = tempfile::tempdir()?;
    /// # let mut writer = Writer::create(folder.path(), Model::none())?;
    /// writer.add_concept(Concept::new().with_id("7").with_term(Term::new("en", "hub")?))?;
    /// let boss = Term::new("en", "boss")?.with_status(Status::Forbidden);
    /// let hub = writer.edit("7", [Edit::Add(boss), Edit::Definition("It holds the blades.".into())])?;
    /// assert_eq!(hub.terms().len(), 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn edit(&mut self, id: &str, edits: impl IntoIterator<Item = Edit>) -> Result<Concept> {
        self.amend(|ledger| {
            ledger.upgrade()?;
            let old = ledger.only(id)?;
            let mut new = old.clone();
            new.begin_edit();
            edits.into_iter().try_for_each(|edit| edit.apply(&mut new))?;
            if new.terms.is_empty() {
                return Err(Error::invalid("that would leave no term; remove the concept instead"));
            }
            new.validate()?;
            new.group_by_language();
            for term in new.terms.iter().filter(|term| old.position(term).is_none()) {
                ledger.lift_rejections(&new, term)?;
            }
            ledger.edited(&old, new)
        })
    }

    /// Makes several concepts one, under the id of the first, and returns it. Of two statuses of
    /// one term the first stands.
    pub fn merge<I: AsRef<str>>(&mut self, ids: impl IntoIterator<Item = I>) -> Result<Concept> {
        self.amend(|ledger| {
            ledger.upgrade()?;
            let mut parts: Vec<Concept> = Vec::new();
            for id in ids {
                let part = ledger.only(id.as_ref())?;
                parts.extend((!parts.contains(&part)).then_some(part));
            }
            let [first, _, ..] = &parts[..] else {
                return Err(Error::invalid("a merge needs two different concepts; name another"));
            };
            let mut merged = first.clone();
            merged.begin_edit();
            for part in &parts[1..] {
                ledger.remove(Record::Concept(part.clone()))?;
                absorb(&mut merged, part.clone());
            }
            merged.group_by_language();
            ledger.replace(first, merged.clone(), Orphans::Kept)?;
            Ok(merged.without_history())
        })
    }

    /// Removes a concept with the acceptances of its pairs, and returns it.
    pub fn remove_by_id(&mut self, id: &str) -> Result<Concept> {
        self.amend(|ledger| {
            ledger.upgrade()?;
            let old = ledger.only(id)?;
            ledger.replace(&old, Concept::new(), Orphans::Withdrawn).map(|()| old.without_history())
        })
    }

    /// What the next commit would do to the concepts.
    pub fn changes(&self) -> Vec<Change> {
        let concept = |record: Option<&Record>| match record {
            Some(Record::Concept(concept)) => Some(concept.without_history()),
            _ => None,
        };
        let changes = self.pending.changes().into_iter().map(|records| records.map(concept));
        changes
            .filter(|[before, after]| before != after)
            .map(|[before, after]| Change { before, after })
            .collect()
    }
}

impl Ledger<'_> {
    /// Stores a person's version of a concept, unless it says what the old one does.
    fn edited(&mut self, old: &Concept, mut new: Concept) -> Result<Concept> {
        if (&new.terms, &new.fields) == (&old.terms, &old.fields) {
            return Ok(old.without_history());
        }
        // A person chose to leave it so, and it is no longer half of a pair.
        if let [last] = &mut new.terms[..] {
            last.reviewed = false;
        }
        self.replace(old, new.clone(), Orphans::Withdrawn).map(|()| new.without_history())
    }
}

fn absorb(merged: &mut Concept, mut part: Concept) {
    let add_new = |own: &mut Vec<Field>, fields: Vec<Field>| {
        fields.into_iter().for_each(|field| own.extend((!own.contains(&field)).then_some(field)));
    };
    part.begin_edit();
    for term in part.terms {
        match merged.terms.iter_mut().find(|own| own.is_spelt_as(&term)) {
            Some(own) => {
                own.set_status(own.status().or(term.status()));
                own.reviewed &= term.reviewed;
                let agrees = own.status() == term.status();
                add_new(
                    &mut own.fields,
                    term.fields
                        .into_iter()
                        .filter(|field| agrees || !field.holds_status())
                        .collect(),
                );
            }
            None => merged.terms.push(term),
        }
    }
    add_new(&mut merged.fields, part.fields);
    merged.history.extend(part.history);
}

impl Edit {
    fn apply(self, concept: &mut Concept) -> Result<()> {
        let find = |concept: &Concept, term: &Term| {
            let exact = concept.terms.iter().position(|own| own.is_spelt_as(term));
            exact.or_else(|| concept.position(term)).ok_or_else(|| {
                let (lang, text) = (term.lang(), term.text());
                Error::invalid(format!(
                    "the concept has no {lang} term {text:?}; check its letter case"
                ))
            })
        };
        let require_new = |concept: &Concept, term: &Term| match concept
            .terms
            .iter()
            .any(|own| own.is_spelt_as(term))
        {
            true => Err(Error::invalid(format!("the concept already has {:?}", term.text()))),
            false => Ok(()),
        };
        match self {
            Edit::Add(term) => require_new(concept, &term).map(|()| concept.terms.push(term))?,
            Edit::Remove(term) => _ = concept.terms.remove(find(concept, &term)?),
            Edit::Rename(term, text) => {
                let at = find(concept, &term)?;
                let respelt = concept.terms.remove(at).respelt(&text)?;
                require_new(concept, &respelt)?;
                concept.terms.insert(at, respelt);
            }
            Edit::Status(term, status) => {
                let at = find(concept, &term)?;
                concept.terms[at].set_status(status);
            }
            Edit::Definition(text) => {
                let is_definition = |field: &&Field| field.role() == Some(Role::Definition);
                let field = match concept.fields.iter().filter(is_definition).collect::<Vec<_>>()[..]
                {
                    [only] => only.with_value(text),
                    _ => Field::new("definition", text),
                };
                set(&mut concept.fields, field);
            }
            Edit::Field(field) => set(&mut concept.fields, field),
            Edit::TermField(term, field) => {
                let at = find(concept, &term)?;
                set(&mut concept.terms[at].fields, field);
            }
        }
        Ok(())
    }
}

fn set(fields: &mut Vec<Field>, field: Field) {
    let at = fields.iter().position(|own| own.kind() == field.kind()).unwrap_or(fields.len());
    fields.retain(|own| own.kind() != field.kind());
    if !key::is_blank(field.value()) {
        fields.insert(at, field);
    }
}
