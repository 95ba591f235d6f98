//! The values that requests and answers carry, with their schemas.

pub mod edits;
pub mod values;
