//! What a change does, in figures and samples, for a person who is to confirm it.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::error::Result;
use crate::index::Writer;
use crate::term::{Concept, Record, Step, Term, digest, hexadecimal};

const MOST_SAMPLES: usize = 50;

/// What a change does to the termbase.
#[derive(Default, Deserialize, Serialize, ToSchema)]
pub(crate) struct Effect {
    /// The concepts that are new.
    added: usize,
    /// The concepts that are changed.
    changed: usize,
    /// The concepts that are removed.
    removed: usize,
    /// The decisions that are made or withdrawn.
    decisions: usize,
    /// The unpaired terms that are added or removed.
    terms: usize,
    /// The languages that the index has no terms in so far.
    new_languages: BTreeSet<String>,
    /// Differs if the change would do anything else. A preview's is for `If-Match`.
    pub version: String,
    /// In a preview, 50 of the concepts: those that are removed, then changed, then new.
    pub samples: Vec<ConceptSample>,
    /// In a preview, the first of what is skipped in a file, and how its columns are read.
    pub remarks: Vec<String>,
}

#[derive(Deserialize, Serialize, ToSchema)]
pub(crate) struct ConceptSample {
    before: Option<Concept>,
    after: Option<Concept>,
}

impl Writer {
    /// Makes calls to learn their outcome, and takes back all that they did.
    pub(crate) fn rehearse<T>(
        &mut self,
        calls: impl FnOnce(&mut Writer) -> Result<T>,
    ) -> Result<T> {
        self.pending.begin();
        let outcome = calls(self);
        self.pending.end(false);
        outcome
    }

    /// What the change or the rehearsal that is under way has done so far.
    pub(crate) fn effect(&self) -> Result<Effect> {
        let (mut steps, snapshot) = (self.pending.steps(&self.commit)?, self.snapshot());
        let mut effect = Effect::default();
        for step in &steps {
            *match (step.records().next(), &step.before, &step.after) {
                (Some(Record::Concept(_)), None, _) => &mut effect.added,
                (Some(Record::Concept(_)), _, None) => &mut effect.removed,
                (Some(Record::Concept(_)), ..) => &mut effect.changed,
                (Some(Record::Decision(_)), ..) => &mut effect.decisions,
                _ => &mut effect.terms,
            } += 1;
            let languages = step.after.iter().flat_map(Record::listed_terms).map(Term::lang);
            let new = languages.filter(|&lang| snapshot.term_counts().all(|(own, _)| own != lang));
            effect.new_languages.extend(new.map(ToString::to_string));
        }
        let mut gists = Vec::from_iter(steps.iter().map(gist));
        gists.sort_unstable();
        effect.version = hexadecimal(&digest(gists)[..8]);

        steps.retain(|step| step.concepts().next().is_some());
        steps.sort_by_key(|step| (step.after.is_some(), step.before.is_none()));
        let shown = |record: Option<Record>| Some(record?.into_concept()?.without_versions());
        let sample =
            |Step { before, after }| ConceptSample { before: shown(before), after: shown(after) };
        effect.samples = steps.into_iter().take(MOST_SAMPLES).map(sample).collect();
        Ok(effect)
    }
}

/// A hash of a step that leaves out the new fields, as they have the reviewer and the date.
fn gist(Step { before, after }: &Step) -> impl Ord + Serialize + use<> {
    let terms = after.iter().flat_map(Record::terms);
    digest((before, Vec::from_iter(terms.map(|term| (term.lang(), term.text(), term.status())))))
}
