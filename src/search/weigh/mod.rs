//! From a span's candidates to its weighted alternatives.

pub(crate) mod measure;
pub(crate) mod model;
pub(crate) mod translation;
