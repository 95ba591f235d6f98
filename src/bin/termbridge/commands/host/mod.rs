//! The commands that search a host's documents.

pub mod expand;
pub mod harvest;
pub mod search;
