//! Translating terms from one language into another.

pub(super) mod align;
mod missing;
pub(crate) mod pair;
pub(crate) mod query;
pub(crate) mod rulings;
mod suggestions;
mod typos;
