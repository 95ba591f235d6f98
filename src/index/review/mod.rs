//! People's work on a termbase: changing its concepts, deciding on pairs, and the queue of pairs
//! that wait for a decision.

pub(super) mod change;
mod deciding;
pub(super) mod editing;
pub(super) mod ledger;
mod nesting;
pub(super) mod notes;
pub(super) mod past;
pub(super) mod queue;
mod removal;
mod replacing;
pub(super) mod request;
mod termbase;
