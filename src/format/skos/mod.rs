//! SKOS thesauri, with the labels of SKOS-XL.

mod read;
mod write;

pub(super) use read::{read_turtle, read_xml};
pub(super) use write::write;

const SKOS: &str = "http://www.w3.org/2004/02/skos/core#";
/// Followed by a source, a colon and an id, for a concept whose id is no IRI.
const CONCEPT: &str = "urn:termbridge:concept:";
/// Followed by the name of a field that SKOS has no property for.
const FIELD: &str = "urn:termbridge:field:";
