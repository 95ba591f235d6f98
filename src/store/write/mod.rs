//! Making a commit: the lock, the new segment and the switch to it.

pub(super) mod checkpoint;
pub(super) mod draft;
pub(super) mod folder;
mod lock;
mod totals;
