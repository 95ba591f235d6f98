//! The concepts of one subject field.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use crate::error::{Error, Result};
use crate::store::{Commit, RecordId, Use};
use crate::term::{Record, key};

const MOST_NAMED: usize = 20;

pub(crate) struct Subject(FxHashSet<RecordId>);

impl Subject {
    pub fn find(commit: &Commit, wanted: &str) -> Result<Subject> {
        let fold = |subject: &str| key::canonical(subject).to_lowercase();
        let (folded, mut members, mut others) =
            (fold(wanted), FxHashSet::default(), BTreeSet::new());
        for record in commit.records(0) {
            let (id, Record::Concept(concept)) = record? else { continue };
            for subject in concept.subjects() {
                // A comma may part two subjects, or belong to one.
                if subject.split(',').chain([subject]).any(|subject| fold(subject) == folded) {
                    members.insert(id);
                } else if others.len() < MOST_NAMED {
                    others.insert(subject.to_owned());
                }
            }
        }
        if members.is_empty() {
            let others = Vec::from_iter(others).join("; ");
            let known = if others.is_empty() { "none" } else { &others };
            return Err(Error::invalid(format!(
                "no concept is in the subject field {wanted:?}; the index has {known}"
            )));
        }
        Ok(Subject(members))
    }

    pub fn has(&self, used: Use) -> bool {
        self.0.contains(&used.record)
    }
}
