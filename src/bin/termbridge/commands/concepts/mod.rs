//! The commands that keep single concepts and decisions.

pub mod edit;
pub mod merge;
pub mod show;
pub mod withdraw;
