//! Terminology checks of translated text.
//!
//! The two sides of a segment are read differently, since each can raise a false alarm in its own
//! way. A term that asks for something, in the source or a forbidden one in the target, must be
//! there word for word: `spotter.rs`. A translation that is asked for may be there in any form:
//! `rendering.rs`.

mod checker;
mod consistency;
#[cfg(feature = "formats")]
mod files;
mod finding;
mod forms;
mod memo;
mod prose;
mod rendering;
mod requirements;
mod spotter;
mod substitute;
mod verifier;

pub use finding::{Finding, FindingKind, Verification};
pub use verifier::Verifier;
