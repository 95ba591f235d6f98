//! Languages, terms, concepts and match keys. No I/O.

mod lang;

pub use lang::Lang;
