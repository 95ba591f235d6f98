//! What a format has no place for, counted.

use std::collections::BTreeMap;

use crate::term::Concept;

#[derive(Default)]
pub(crate) struct Losses(pub BTreeMap<&'static str, usize>);

impl Losses {
    pub fn count(&mut self, what: &'static str, count: usize) {
        if count > 0 {
            *self.0.entry(what).or_default() += count;
        }
    }

    /// For a format whose fields are a name and a text.
    pub fn count_details(&mut self, concept: &Concept) {
        for field in concept.all_fields() {
            self.count("details of fields", field.details.len());
            self.count(
                "the targets of links",
                field.target().is_some_and(|target| target != field.value()).into(),
            );
        }
    }
}
