//! Opening an index, and viewing one commit of it.

#[cfg(feature = "serve")]
pub(super) mod browsing;
pub(super) mod check;
mod listing;
pub(super) mod reader;
pub(super) mod snapshot;
