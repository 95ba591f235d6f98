//! The routes of a terminologist.

pub mod browse;
pub mod bulk;
pub mod concepts;
pub mod export;
pub mod history;
pub mod review;
pub mod verify;
