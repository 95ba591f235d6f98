//! The terms of documents in one language.

pub(super) mod candidates;
mod keyness;
pub(super) mod terms;
mod variants;
