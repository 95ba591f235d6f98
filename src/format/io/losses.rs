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

    /// Counts what is lost in a format whose fields are a name and a text.
    pub fn count_details(&mut self, concept: &Concept) {
        for field in concept.all_fields() {
            self.count("details of fields", field.details.len());
            let is_link = field.target().is_some_and(|target| target != field.value());
            self.count("the targets of links", is_link.into());
        }
    }
}
