//! Translation memories, and other parallel text.

pub(crate) mod bilingual;
mod keyed;
mod mo;
#[cfg(feature = "corpus")]
pub(crate) mod parallel;
mod po;
mod po_tokens;
pub(super) mod recognise;
mod segment;
pub(super) mod tmx;
mod xliff;
