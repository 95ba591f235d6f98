//! Takes the definitions that reviewers typed on a sheet.

use crate::error::{Error, Result};
use crate::format::TypedDefinition;
use crate::index::files::reading::{FileReading, row_key};
use crate::index::review::ledger::{Ledger, Orphans};
use crate::index::review::notes::definitions;
use crate::term::{Concept, Conflict, Field, Record, Role, key};

impl Ledger<'_> {
    /// Makes what a reviewer typed the definition of the term's concept. A term that is in no
    /// concept gets one, so that the text is kept.
    pub(super) fn take_definition(
        &mut self,
        typed: &TypedDefinition,
        reading: &mut FileReading,
    ) -> Result<()> {
        let TypedDefinition { line, term, text, .. } = typed;
        let key = row_key(("definition", typed.as_of, term, typed.concept, typed.is_of_target));
        let recalled = reading.recall::<String>(self, &key)?;
        if recalled.known().iter().any(|known| known.said == *text) {
            return Ok(());
        }
        let mut concepts = match typed.concept {
            Some(identity) => vec![self.reviewed_concept(identity)?],
            None => self.holders(std::slice::from_ref(term))?,
        };
        let now = definitions(&concepts, term).unwrap_or_default();
        let is_text = |own: &str| key::is_one_spelling(own, text);
        if is_text(&now) {
            return Ok(());
        }
        if concepts.len() > 1 {
            concepts.retain(|own| {
                typed.partner.as_ref().is_some_and(|other| own.position(other).is_some())
            });
            if concepts.len() != 1 {
                let advice = "clear the definition here, and edit the concept that it is for";
                return Err(Error::invalid(format!(
                    "several concepts have {:?}; {advice}",
                    term.text()
                )));
            }
        }
        let mut field = Field::new("definition", text);
        field.lang = typed.is_of_target.then(|| term.lang().clone());
        let Some(old) = concepts.pop() else {
            reading.remember(*line, key, text);
            let concept = Concept::new().with_source(Concept::REVIEWS).with_term(term.clone());
            return self.put(Record::Concept(concept.with_field(field)));
        };
        // A sheet that does not say what it showed may have shown any earlier definition.
        let had_it =
            |own: &Concept| own.definition(term.lang()).filter(|own| is_text(own)).map(drop);
        if typed.shown.is_none() && self.find_in_versions((&old, &old.handle()), had_it)?.is_some()
        {
            return Ok(());
        }
        reading.remember(*line, key, text);
        let mut new = self.begin_edit(&old)?;
        let is_its = |own: &&mut Field| {
            own.role() == Some(Role::Definition)
                && own.lang().map_or(!typed.is_of_target, |lang| lang.accepts(term.lang()))
        };
        match new.fields.iter_mut().filter(is_its).min_by_key(|own| own.lang().is_none()) {
            None => new.fields.push(field),
            Some(stored) => {
                let is_as_seen = match (recalled.own, &typed.shown) {
                    (Some(own), _) => stored.value == own.said,
                    (None, shown) => {
                        shown.as_ref().is_none_or(|own| *own == TypedDefinition::mark(&now))
                    }
                };
                let what = format!("the definition of {:?}", term.text());
                let [ours, given] = [stored.value(), text].map(|own| Conflict::quoted([own]));
                if !is_as_seen && !reading.meet(*line, Conflict { what, stored: ours, given }) {
                    return Ok(());
                }
                stored.value.clone_from(text);
            }
        }
        self.replace(&old, new, Orphans::Kept).map(drop)
    }
}
