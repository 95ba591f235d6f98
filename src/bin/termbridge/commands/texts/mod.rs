//! The commands that find or check terms in texts.

pub mod dataset;
pub mod extract;
pub mod glossary;
pub mod mine;
pub mod verify;
