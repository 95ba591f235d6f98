//! TermBase eXchange, versions 2 and 3 (ISO 30042).
//!
//! What TBX has no place for goes into attributes of the namespace `urn:termbridge`.

mod categories;
mod read;
mod write;

pub(super) use categories::Level;
pub(crate) use read::{fields, read};
pub(crate) use write::{grouped, write_2, write_3};
