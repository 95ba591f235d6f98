//! What a reviewer is shown beside a term.

use crate::error::Result;
use crate::index::Snapshot;
use crate::term::{Concept, Field, Role, Term};

pub(crate) struct Notes {
    /// The definitions of the term's concepts, one on each line.
    pub definition: Option<String>,
    /// The fields of the term wherever it is stored, and those of its concepts in its language.
    fields: Vec<Field>,
}

impl Notes {
    /// A sentence that has the term.
    pub fn example(&self) -> Option<String> {
        let field = self.fields.iter().find(|field| field.role() == Some(Role::Context))?;
        Some(field.value.clone())
    }

    /// How often the term occurred in the texts that it was extracted from.
    #[cfg(feature = "formats")]
    pub fn frequency(&self) -> Option<String> {
        let field =
            self.fields.iter().find(|field| field.name.eq_ignore_ascii_case("frequency"))?;
        Some(field.value.clone())
    }
}

impl Snapshot {
    /// What the index says of a term: in the given concept, or else in all that have the term.
    pub(crate) fn notes_on(&self, term: &Term, concept: Option<&Concept>) -> Result<Notes> {
        let concepts = match concept {
            Some(concept) => vec![concept.clone()],
            None => self.consult(|ledger| ledger.holders(std::slice::from_ref(term)))?,
        };
        let definitions =
            Vec::from_iter(concepts.iter().filter_map(|own| own.definition(term.lang())));
        let definition = (!definitions.is_empty()).then(|| definitions.join("\n"));

        let stored = self.consult(|ledger| ledger.stored_as(term))?;
        let mut fields = Vec::from_iter(stored.into_iter().flat_map(|own| own.fields));
        let applies = |field: &Field| field.lang().is_none_or(|lang| lang.accepts(term.lang()));
        fields.extend(concepts.into_iter().flat_map(|own| own.fields).filter(applies));
        Ok(Notes { definition, fields })
    }
}
