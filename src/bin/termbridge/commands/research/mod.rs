//! The commands that measure methods, and prepare their data.

pub mod baseline;
pub mod eval;
pub mod map;
pub mod vectors;
