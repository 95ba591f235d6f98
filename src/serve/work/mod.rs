//! The threads that work on the index, and what they share. It knows no route.

mod committer;
pub mod lane;
mod learner;
pub mod live;
pub mod service;
