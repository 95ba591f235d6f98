//! What a reviewer is shown beside a term.

use std::cmp::Reverse;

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
    pub fn frequency(&self) -> Option<String> {
        let field =
            self.fields.iter().find(|field| field.name.eq_ignore_ascii_case("frequency"))?;
        Some(field.value.clone())
    }
}

/// How much a term is used. The greater value is the commoner term.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Usage {
    in_texts: Option<u64>,
    in_hosts: Option<Reverse<u8>>,
}

impl Snapshot {
    pub(super) fn usage_of(&self, term: &Term) -> Result<Usage> {
        let frequency = self.notes_on(term, None)?.frequency();
        Ok(Usage {
            in_texts: frequency.and_then(|count| count.trim().parse().ok()),
            in_hosts: self.consult(|ledger| ledger.rarity_of(term))?.map(Reverse),
        })
    }

    /// What the index says of a term: in the given concept, or else in all that have the term.
    pub(crate) fn notes_on(&self, term: &Term, concept: Option<&Concept>) -> Result<Notes> {
        let concepts = match concept {
            Some(concept) => vec![concept.clone()],
            None => self.consult(|ledger| ledger.holders(std::slice::from_ref(term)))?,
        };
        let definition = definitions(&concepts, term);
        let stored = self.consult(|ledger| ledger.stored_as(term))?;
        let mut fields = Vec::from_iter(stored.into_iter().flat_map(|own| own.fields));
        let applies = |field: &Field| field.lang().is_none_or(|lang| lang.accepts(term.lang()));
        fields.extend(concepts.into_iter().flat_map(|own| own.fields).filter(applies));
        Ok(Notes { definition, fields })
    }

    /// The definition of a term's notes, without reading the term's other records.
    #[cfg(feature = "formats")]
    pub(crate) fn definition_of(&self, term: &Term) -> Result<Option<String>> {
        self.consult(|ledger| Ok(definitions(&ledger.holders(std::slice::from_ref(term))?, term)))
    }
}

/// The definitions that a sheet shows for a term of these concepts.
pub(in crate::index) fn definitions(concepts: &[Concept], term: &Term) -> Option<String> {
    let all = Vec::from_iter(concepts.iter().filter_map(|own| own.definition(term.lang())));
    (!all.is_empty()).then(|| all.join("\n"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::index::tests::*;

    #[test]
    fn the_notes_are_of_the_given_concept_or_of_all_and_in_the_terms_language() {
        let example = |tag: &str, text| Field::new("example", text).with_lang(tag.parse().unwrap());
        let wheel = concept("1", "en:hub fr:moyeu")
            .with_field(Field::new("definition", "Of a wheel."))
            .with_field(example("fr", "Le moyeu tourne."))
            .with_field(example("en", "The hub turns."));
        let network = concept("2", "en:hub").with_field(Field::new("definition", "Of a network."));
        let (_folder, writer) = committed([wheel, network.clone(), concept("3", "en:yaw")]);
        let shown = |written, concept| {
            let notes = writer.snapshot().notes_on(&term(written), concept).unwrap();
            [notes.example(), notes.definition]
        };
        let some = |text: &str| Some(text.to_owned());
        assert_eq!(
            shown("en:hub", None),
            [some("The hub turns."), some("Of a wheel.\nOf a network.")]
        );
        assert_eq!(shown("en:hub", Some(&network)), [None, some("Of a network.")]);
        assert_eq!(shown("en:yaw", None), [None, None]);
    }

    #[test]
    #[cfg(feature = "formats")]
    fn the_frequency_is_a_field_of_the_stored_term() {
        let counted = term("en:hub").with_field(Field::new("Frequency", "12"));
        let (_folder, writer) = committed([concept("1", "fr:moyeu").with_term(counted)]);
        let frequency = |text| writer.snapshot().notes_on(&term(text), None).unwrap().frequency();
        assert_eq!([frequency("en:hub"), frequency("fr:moyeu")], [Some("12".to_owned()), None]);
    }
}
