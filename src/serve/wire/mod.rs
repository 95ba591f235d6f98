//! The values that requests and answers carry, with their schemas.

pub mod edits;
pub mod shapes;
pub mod values;
