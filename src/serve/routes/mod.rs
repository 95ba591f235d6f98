//! A file for each group of routes. The specification is made from their annotations.

mod concepts;
mod documents;
mod expand;
mod harvest;
mod history;
mod lookup;
mod review;
mod router;
mod specification;
mod status;
mod terms;
mod verify;

pub(super) use router::router;
