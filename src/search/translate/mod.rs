//! The weighted alternatives of the pieces of a query.

mod alternatives;
pub(super) mod host_words;
pub(super) mod language;
pub(super) mod translation;
pub(super) mod typos;
mod vectors;
