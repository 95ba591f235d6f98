//! What a concept is known by, and the earlier versions of it that files still hold.

use std::collections::BTreeSet;

use super::concept::{Concept, Version};
use super::identity::{Identity, digest, handle, hexadecimal};

/// An export that is older than so many edits is taken to hold the concept as it is now.
const MOST_EXPORTED_VERSIONS: usize = 16;

impl Concept {
    pub(crate) fn identity(&self) -> Identity {
        let Concept { source, id, terms, fields, .. } = self;
        if let Some(id) = id {
            return digest(("id", source, id));
        }
        let are_all_reviewed = terms.iter().all(|term| term.reviewed);
        let counted =
            Vec::from_iter(terms.iter().filter(|term| are_all_reviewed || !term.reviewed));
        digest(("content", counted, fields))
    }

    /// An id that no other concept has, which stands in where the concept's own id is missing.
    pub(crate) fn handle(&self) -> String {
        handle(self.identity())
    }

    /// What an export says of the concept: its handle, and which version this is.
    pub(crate) fn key(&self) -> String {
        format!("{}-{}", self.handle(), hexadecimal(&digest((&self.terms, &self.fields))[..3]))
    }

    /// The ids and handles that the concept has or had, including those of merged concepts.
    pub(crate) fn names(&self) -> Vec<String> {
        let versions = self.history.iter().map(|version| &version.concept).chain([self]);
        let mut names: Vec<String> =
            versions.flat_map(|own| own.id.clone().into_iter().chain([own.handle()])).collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    /// The concept's own source, and the sources of the concepts that were merged into this one.
    pub(crate) fn sources(&self) -> BTreeSet<String> {
        let versions = self.history.iter().map(|version| &version.concept).chain([self]);
        versions.filter_map(|own| own.source.clone()).collect()
    }

    pub(crate) fn without_history(&self) -> Concept {
        Concept { history: Vec::new(), ..self.clone() }
    }

    /// The rows of termbases that the concept was made from. There are several after a merge.
    pub(crate) fn rows(&self) -> Vec<Concept> {
        let kept = self.history.iter().filter(|version| version.export.is_none());
        let mut rows: Vec<Concept> = kept.map(|version| version.concept.clone()).collect();
        if rows.is_empty() {
            rows.push(self.without_history());
            rows[0].terms.retain(|term| !term.reviewed);
        }
        rows
    }

    /// Records the concept's present state before a person's edit. A file that still has that state
    /// then does not undo the edit when the file is imported again.
    pub(crate) fn begin_edit(&mut self) {
        self.remember_export(self.key(), self.without_history());
        if self.history.iter().all(|version| version.export.is_some()) {
            self.history
                .extend(self.rows().into_iter().map(|concept| Version { export: None, concept }));
        }
        if self.id.is_none() {
            self.id = Some(self.handle());
        }
    }

    pub(crate) fn remember_export(&mut self, label: String, concept: Concept) {
        let export = Some(label);
        self.history.retain(|version| version.export != export);
        self.history.push(Version { export, concept });
        let exports = self.history.iter().filter(|version| version.export.is_some()).count();
        if exports > MOST_EXPORTED_VERSIONS {
            self.history.extract_if(.., |version| version.export.is_some()).next();
        }
    }
}
