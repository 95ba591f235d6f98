//! Which stored terms a text is, starts or contains.

mod finding;
pub(super) mod spotting;
pub(crate) mod stored_terms;
pub(crate) mod subject;
pub(crate) mod typos;
