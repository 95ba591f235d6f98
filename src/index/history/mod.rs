//! Listing, undoing and purging the changes to a termbase.

#[cfg(feature = "serve")]
pub(super) mod effect;
pub(super) mod listing;
mod purge;
mod undo;
