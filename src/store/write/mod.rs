//! Making a commit: the lock, the new segment and the switch to it.

pub(super) mod checkpoint;
pub(super) mod draft;
pub(super) mod folder;
pub(super) mod known;
mod lock;
pub(super) mod spool;
mod totals;
