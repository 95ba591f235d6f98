//! People's concepts and decisions: how they are changed, and what they mean.
//!
//! `rules.rs` is the one place that says what a decision means. Lookup, search and mining ask it
//! through `rulings.rs`, a query at a time, and exports and gaps through `termbase.rs`.

pub(super) mod deciding;
pub(super) mod editing;
pub(super) mod ledger;
mod removal;
pub(crate) mod rules;
pub(crate) mod rulings;
pub(super) mod termbase;
