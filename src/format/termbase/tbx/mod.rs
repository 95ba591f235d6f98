//! TermBase eXchange, versions 2 and 3 (ISO 30042).
//!
//! What TBX has no place for goes into the notes of `extras.rs`. Exports of format 1 have it in
//! attributes, such as `tb:givenId`, `tb:record` and `tb:status`, which are read too.

mod categories;
mod extras;
mod fields;
mod grammar;
mod read;
mod write;

pub(super) use categories::Level;
pub(crate) use fields::{fields, grouped};
pub(crate) use read::read;
pub(crate) use write::write;
