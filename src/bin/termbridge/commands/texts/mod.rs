//! The commands that find terms in texts.

pub mod dataset;
pub mod extract;
pub mod glossary;
pub mod mine;
