//! The routes of a search application.

pub mod documents;
pub mod expand;
pub mod harvest;
pub mod hosted;
