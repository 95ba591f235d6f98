//! Dictionaries and memories that teach search, and are no part of the termbase.

#[cfg(feature = "formats")]
mod adding;
#[cfg(feature = "formats")]
mod counting;
pub(super) mod senses;
