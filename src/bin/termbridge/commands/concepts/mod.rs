//! The commands that keep single concepts and decisions.

pub mod decide;
pub mod edit;
pub mod merge;
pub mod show;
