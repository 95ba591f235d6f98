//! A file for each command: its arguments, a library call or two, and what it prints.

pub mod completions;
pub mod concepts;
pub mod host;
pub mod model;
pub mod research;
pub mod serve;
pub mod termbase;
pub mod texts;
pub mod translate;
