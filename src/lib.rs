//! Gives a search application a second language.

#![deny(missing_docs, clippy::undocumented_unsafe_blocks)]

mod encode;
mod error;
mod progress;
mod term;

pub use encode::{Encoder, Model};
pub use error::{Error, ErrorKind, Result};
pub use progress::{Progress, Stage};
pub use term::Lang;
