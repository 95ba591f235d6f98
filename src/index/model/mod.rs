//! The index's model, and the vectors that come from it.

#[cfg(feature = "fetch")]
pub(super) mod finder;
pub(super) mod phrase_cache;
pub(crate) mod slot;
pub(crate) mod vectors;
