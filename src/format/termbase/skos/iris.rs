//! The starts of the IRIs that reading and writing agree on.

pub(super) const SKOS: &str = "http://www.w3.org/2004/02/skos/core#";
/// Followed by a source, a colon and an id, for a concept whose id is no IRI.
pub(super) const CONCEPT: &str = "urn:termbridge:concept:";
/// Followed by the name of a field that SKOS has no property for.
pub(super) const FIELD: &str = "urn:termbridge:field:";
