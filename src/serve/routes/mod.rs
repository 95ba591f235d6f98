//! A file for each group of routes. The specification is made from their annotations.

mod lookup;
mod router;
mod search;
mod specification;
mod status;
mod termbase;
mod terms;

pub(super) use router::router;
