//! The values that requests and answers carry, with their schemas.

pub mod changes;
pub mod edits;
pub mod files;
pub mod values;
