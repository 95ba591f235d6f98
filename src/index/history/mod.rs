//! Listing, undoing and purging the changes to a termbase.

pub(super) mod listing;
mod purge;
mod undo;
