//! Which stored terms a text is, starts or contains.

mod finding;
pub(crate) mod slips;
pub(super) mod spotting;
pub(crate) mod stored_terms;
pub(crate) mod subject;
