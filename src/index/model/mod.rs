//! The index's model, and the vectors that come from it.

#[cfg(feature = "fetch")]
pub(super) mod finder;
pub(super) mod phrase_cache;
mod readout;
pub(super) mod shortcut;
pub(crate) mod slot;
pub(crate) mod vectors;
