//! The check of one segment against the termbase.
//!
//! The two sides of a segment are read differently, since each can raise a false alarm in its own
//! way. A term that asks for something, in the source or a forbidden one in the target, must be
//! there word for word: `spotter.rs`. A translation that is asked for may be there in any form:
//! `rendering.rs`.

pub(super) mod checker;
pub(super) mod forms;
mod lookalikes;
mod memo;
mod places;
pub(super) mod rendering;
pub(super) mod requirements;
mod source_term;
mod spotter;
mod strays;
pub(super) mod verbs;
