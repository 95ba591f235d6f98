//! How a command ends.

/// Either the library's error or one from writing the output.
pub type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;
