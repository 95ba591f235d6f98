//! The commands that keep concepts and decisions, and their history.

pub mod approve;
pub mod decide;
pub mod edit;
pub mod history;
pub mod merge;
pub mod purge;
pub mod replace;
pub mod show;
pub mod undo;
