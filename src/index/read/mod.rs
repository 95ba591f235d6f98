//! Opening an index, and viewing one commit of it.

pub(super) mod check;
mod listing;
pub(super) mod reader;
pub(super) mod snapshot;
