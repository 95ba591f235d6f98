//! The commands that translate terms.

pub mod align;
pub mod demo;
pub mod find;
pub mod lookup;
mod samples;
