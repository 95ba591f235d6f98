//! What a concept is known by, and the rows of termbases that it was made from.

use std::collections::BTreeSet;

use crate::term::concept::{Concept, Version};
use crate::term::identity::{Identity, digest, handle, hexadecimal};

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

    /// A short form of the identity, which stands in where the concept's own id is missing.
    pub(crate) fn handle(&self) -> String {
        handle(self.identity())
    }

    /// A tag that changes whenever a term or a field of the concept does. A host keeps it while a
    /// person edits, and hands it to [`Writer::require`](crate::Writer::require).
    pub fn version(&self) -> String {
        hexadecimal(&digest((&self.terms, &self.fields))[..8])
    }

    /// What an export says of the concept: its handle, and which version this is. The version leaves
    /// the reviews out, so that the key outlasts the purge of a name.
    pub(crate) fn key(&self) -> String {
        format!("{}-{:.6}", self.handle(), self.without_reviews().version())
    }

    /// Whether an export's key names this version. In a key of format 1 the reviews count too.
    #[cfg(feature = "formats")]
    pub(crate) fn has_key(&self, key: &str) -> bool {
        self.key() == key || {
            let mut unmarked = self.clone();
            let fields = unmarked.terms.iter_mut().flat_map(|term| &mut term.fields);
            fields.for_each(|field| field.review = false);
            format!("{}-{:.6}", self.handle(), unmarked.version()) == key
        }
    }

    /// The ids and handles that the concept has or had, including those of merged concepts.
    pub(crate) fn names(&self) -> Vec<String> {
        let versions = self.versions.iter().map(|version| &version.concept).chain([self]);
        let mut names: Vec<String> =
            versions.flat_map(|own| own.id.clone().into_iter().chain([own.handle()])).collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    /// The concept's own source, and the sources of the concepts that were merged into this one.
    pub(crate) fn sources(&self) -> BTreeSet<String> {
        let versions = self.versions.iter().map(|version| &version.concept).chain([self]);
        versions.filter_map(|own| own.source.clone()).collect()
    }

    pub(crate) fn without_versions(&self) -> Concept {
        let Concept { id, source, terms, fields, .. } = self;
        let (id, source) = (id.clone(), source.clone());
        Concept { id, source, terms: terms.clone(), fields: fields.clone(), versions: Vec::new() }
    }

    /// The rows of termbases that the concept was made from. There are several after a merge.
    pub(crate) fn rows(&self) -> Vec<Concept> {
        let kept = self.versions.iter().filter(|version| version.export.is_none());
        let mut rows: Vec<Concept> = kept.map(|version| version.concept.clone()).collect();
        if rows.is_empty() {
            rows.push(self.without_versions());
            rows[0].terms.retain(|term| !term.reviewed);
        }
        rows
    }

    /// Sets the concept's row aside before a person's edit, so that the file which still has that
    /// row does not undo the edit.
    pub(crate) fn keep_row(&mut self) {
        if self.versions.iter().all(|version| version.export.is_some()) {
            self.versions
                .extend(self.rows().into_iter().map(|concept| Version { export: None, concept }));
        }
    }
}
