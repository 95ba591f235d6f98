//! Which stored terms a text is, starts or contains.

mod finding;
pub(super) mod spotting;
pub(super) mod stored_terms;
pub(super) mod subject;
