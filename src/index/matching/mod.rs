//! Which stored terms a text is, starts or contains.

mod finding;
pub(crate) mod spotting;
pub(crate) mod stored_terms;
pub(crate) mod subject;
pub(crate) mod typos;
