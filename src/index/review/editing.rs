//! Adding, editing and merging concepts.

use super::ledger::{Ledger, Orphans};
use crate::error::{Error, Result};
use crate::index::Writer;
use crate::term::{Action, Concept, Field, Record, Role, Status, Term, key};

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
    /// Sets a term's field of this name and language. A blank value removes it.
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

/// These calls take the ids that [`Snapshot::id_of`](crate::Snapshot::id_of) gives. An edit outlasts
/// a new import of the concept's file. If the file has changed the same part, that is a conflict.
impl Writer {
    /// Adds an approved concept. A stored concept with the same source and id is replaced, but the
    /// terms that reviews gave to it are kept.
    pub fn add_concept(&mut self, mut concept: Concept) -> Result<()> {
        concept.validate()?;
        self.amend(Action::Add, |ledger| match ledger.concept(concept.identity())? {
            Some(earlier) if earlier != concept => {
                concept.inherit(&earlier);
                ledger.replace(&earlier, concept, Orphans::Kept).map(drop)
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
        self.amend(Action::Edit, |ledger| {
            let old = ledger.only(id)?;
            let mut new = ledger.begin_edit(&old)?;
            edits.into_iter().try_for_each(|edit| edit.apply(&mut new))?;
            if new.terms.is_empty() {
                return Err(Error::invalid("that would leave no term; remove the concept instead"));
            }
            new.group_by_language();
            for term in new.terms_lacking_in(&old) {
                ledger.lift_rejections(&new, term)?;
            }
            ledger.edited(&old, new)
        })
    }

    /// Merges several concepts under the id of the first, and returns the result. If they give one
    /// term two statuses, the first stands.
    ///
    /// ```
    /// # use termbridge::{Concept, Model, Term, Writer};
    /// # let folder = tempfile::tempdir()?;
    /// # let mut writer = Writer::create(folder.path(), Model::none())?;
    /// writer.add_concept(Concept::new().with_id("7").with_term(Term::new("en", "hub")?))?;
    /// writer.add_concept(Concept::new().with_id("8").with_term(Term::new("en", "boss")?))?;
    /// assert_eq!(writer.merge(["7", "8"])?.terms().len(), 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn merge<I: AsRef<str>>(&mut self, ids: impl IntoIterator<Item = I>) -> Result<Concept> {
        self.amend(Action::Merge, |ledger| {
            let mut parts: Vec<Concept> = Vec::new();
            for id in ids {
                add_new(&mut parts, [ledger.only(id.as_ref())?]);
            }
            let [first, _, ..] = &parts[..] else {
                return Err(Error::invalid("a merge needs two different concepts; name another"));
            };
            let mut merged = ledger.begin_edit(first)?;
            for part in &parts[1..] {
                ledger.remove(Record::Concept(part.clone()))?;
                absorb(&mut merged, part.clone());
            }
            Ok(ledger.replace(first, merged, Orphans::Kept)?.without_versions())
        })
    }

    /// Removes a concept with the acceptances of its pairs, and returns it.
    pub fn remove_by_id(&mut self, id: &str) -> Result<Concept> {
        self.amend(Action::Remove, |ledger| {
            let old = ledger.only(id)?;
            ledger.replace(&old, Concept::new(), Orphans::Withdrawn).map(|_| old.without_versions())
        })
    }

    /// What the next commit would do to the concepts.
    pub fn changes(&self) -> Vec<Change> {
        let concept = |record: Option<&Record>| match record {
            Some(Record::Concept(concept)) => Some(concept.without_versions()),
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
    /// A copy of a concept for a person to change. It keeps its row, and the id that it is shown by.
    pub fn begin_edit(&self, stored: &Concept) -> Result<Concept> {
        let mut concept = stored.clone();
        concept.keep_row();
        if concept.id.is_none() {
            concept.id = Some(self.id_of(stored)?);
        }
        Ok(concept)
    }

    /// Stores a person's version of a concept, unless it says what the old one does.
    fn edited(&mut self, old: &Concept, mut new: Concept) -> Result<Concept> {
        if new.says_the_same_as(old) {
            return Ok(old.without_versions());
        }
        // A person chose to leave it so, and it is no longer half of a pair.
        if let [last] = &mut new.terms[..] {
            last.reviewed = false;
        }
        Ok(self.replace(old, new, Orphans::Withdrawn)?.without_versions())
    }
}

/// Appends the items that a list does not have yet.
pub(in crate::index) fn add_new<T: PartialEq>(
    list: &mut Vec<T>,
    items: impl IntoIterator<Item = T>,
) {
    for item in items {
        if !list.contains(&item) {
            list.push(item);
        }
    }
}

fn absorb(merged: &mut Concept, mut part: Concept) {
    part.keep_row();
    for term in part.terms {
        match merged.terms.iter_mut().find(|own| own.is_spelt_as(&term)) {
            Some(own) => {
                own.set_status(own.status().or(term.status()));
                own.reviewed &= term.reviewed;
                let agrees = own.status() == term.status();
                let fields = term.fields.into_iter();
                add_new(&mut own.fields, fields.filter(|field| agrees || !field.holds_status()));
            }
            None => merged.terms.push(term),
        }
    }
    add_new(&mut merged.fields, part.fields);
    merged.versions.extend(part.versions);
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
        let require_new = |concept: &Concept, term: &Term| {
            if concept.terms.iter().any(|own| own.is_spelt_as(term)) {
                return Err(Error::invalid(format!("the concept already has {:?}", term.text())));
            }
            Ok(())
        };
        match self {
            Edit::Add(term) => require_new(concept, &term).map(|()| concept.terms.push(term))?,
            Edit::Remove(term) => _ = concept.terms.remove(find(concept, &term)?),
            Edit::Rename(term, text) => {
                let at = find(concept, &term)?;
                let old = concept.terms.remove(at);
                let respelt = old.respelt_as(&Term::in_lang(old.lang().clone(), &text)?);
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::index::tests::*;

    fn edited(mut concept: Concept, edit: Edit) -> Result<Concept> {
        edit.apply(&mut concept).map(|()| concept)
    }

    #[test]
    fn an_edit_finds_its_term_under_the_very_tag_first_and_makes_no_duplicate() {
        let hub = || concept("1", "en-GB:hub en:hub fr:moyeux! fr:noyau");
        let after = |edit, terms| assert_eq!(edited(hub(), edit).unwrap(), concept("1", terms));
        after(Edit::Remove(term("en:hub")), "en-GB:hub fr:moyeux! fr:noyau");
        after(Edit::Status(term("fr-CA:moyeux"), None), "en-GB:hub en:hub fr:moyeux fr:noyau");
        after(
            Edit::Rename(term("fr:moyeux"), "moyeu".into()),
            "en-GB:hub en:hub fr:moyeu! fr:noyau",
        );
        for refused in [
            Edit::Add(term("fr:noyau")),
            Edit::Rename(term("fr:moyeux"), "noyau".into()),
            Edit::Remove(term("fr:Noyau")),
        ] {
            assert!(edited(hub(), refused.clone()).is_err(), "{refused:?}");
        }
    }

    #[test]
    fn a_field_is_set_in_its_place_and_a_blank_value_removes_it() {
        let [note, subject] = ["note", "subject"].map(|name| Field::new(name, "Old"));
        let mut fields = vec![subject.clone(), note.clone(), note.with_value("Older")];
        set(&mut fields, note.with_value("New"));
        assert_eq!(fields, [subject.clone(), note.with_value("New")]);
        set(&mut fields, subject.with_value(" "));
        assert_eq!(fields, [note.with_value("New")]);
    }

    #[test]
    fn a_definition_rewrites_the_only_one_or_else_has_no_language() {
        let [english, french] =
            ["en", "fr"].map(|tag| Field::new("definition", "Old").with_lang(tag.parse().unwrap()));
        let defined = |fields: &[Field]| {
            let concept = Concept { fields: fields.to_vec(), ..Concept::new() };
            edited(concept, Edit::Definition("New".into())).unwrap().fields
        };
        let note = Field::new("note", "Old");
        assert_eq!(defined(&[note.clone(), english.clone()]), [note, english.with_value("New")]);
        assert_eq!(defined(&[english, french])[2], Field::new("definition", "New"));
    }

    #[test]
    fn a_merge_keeps_each_term_and_field_once_and_the_first_status() {
        let (note, gender) = (Field::new("note", "Cast"), Field::new("gender", "m"));
        let mut merged = concept("1", "en:hub+ fr:moyeu! de:Nabe+").with_field(note.clone());
        let moyeu = term("fr:moyeu").with_status(Status::Preferred).with_field(gender.clone());
        let stated = Field::new("administrativeStatus", "preferredTerm-admn-sts");
        let part = concept("2", "en:hub! en:boss de:Nabe+").with_term(moyeu.with_field(stated));
        absorb(&mut merged, part.with_field(note.clone()));
        let moyeu = term("fr:moyeu!").with_field(gender);
        assert_eq!(merged.terms, [term("en:hub!"), moyeu, term("de:Nabe+"), term("en:boss")]);
        assert_eq!(merged.fields, [note]);
        assert!(merged.names().contains(&"2".to_owned()));
    }

    #[test]
    fn the_changes_are_those_that_a_person_would_see() {
        let stored =
            [concept("1", "en:hub fr:moyeu"), concept("2", "en:yaw"), concept("3", "en:tip")];
        let (_folder, mut writer) = committed(stored.clone());
        writer.add_concept(stored[2].clone()).unwrap();
        writer.edit("1", [Edit::Status(term("en:hub"), None)]).unwrap();
        assert!(writer.pending.is_empty());
        assert!(writer.merge(["1", "1"]).is_err());
        assert!(writer.edit("2", [Edit::Remove(term("en:yaw"))]).is_err());

        writer.edit("1", [Edit::Add(term("en:boss"))]).unwrap();
        assert_eq!(writer.remove_by_id("2").unwrap(), stored[1]);
        let sides = |Change { before, after }| [before, after].map(|one| one.as_ref().map(spelt));
        let changes = Vec::from_iter(writer.changes().into_iter().map(sides));
        let some = |terms: &str| Some(terms.to_owned());
        assert_eq!(changes, [[some("hub moyeu"), some("hub boss moyeu")], [some("yaw"), None]]);
    }

    #[test]
    fn reviewed_terms_outlast_a_replacement_and_a_persons_edit() {
        let (_folder, mut writer) = committed([concept("1", "en:hub fr:moyeu+")]);
        writer.add_concept(concept("1", "en:boss")).unwrap();
        let edited = writer.edit("1", [Edit::Remove(term("en:boss"))]).unwrap();
        assert_eq!(edited, concept("1", "fr:moyeu"));
        assert_eq!(writer.changes()[0].after, Some(edited));
    }

    #[test]
    fn adding_a_term_lifts_its_own_rejections_alone() {
        let (_folder, mut writer) = committed([concept("1", "en:hub fr:moyeu")]);
        for target in ["fr:moyeu", "fr:noyau"] {
            writer.reject(term("en:hub"), term(target)).unwrap();
        }
        writer.edit("1", [Edit::Add(term("fr:noyau"))]).unwrap();
        let left = writer.ledger().decisions_with(&term("en:hub")).unwrap();
        assert_eq!(Vec::from_iter(left.iter().map(|one| one.terms[1].text())), ["moyeu"]);
    }

    #[test]
    fn a_concept_that_is_added_again_keeps_the_order_of_its_terms() {
        let ungrouped = concept("1", "en:hub fr:moyeu en:boss");
        let (_folder, mut writer) = committed([ungrouped.clone()]);
        writer.add_concept(ungrouped).unwrap();
        assert!(writer.pending.is_empty());
    }
}
