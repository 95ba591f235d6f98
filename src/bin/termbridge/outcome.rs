//! How a command ends.

use std::error::Error;
use std::{fmt, io};

/// Either the library's error, one from writing the output, or [`HasFindings`].
pub type Outcome<T = ()> = Result<T, Box<dyn Error>>;

/// `verify` has done its work and printed its findings, which a job learns from the exit code.
#[derive(Debug)]
pub struct HasFindings;

impl fmt::Display for HasFindings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the translations depart from the termbase")
    }
}

impl Error for HasFindings {}

/// Whether the output's reader has all that it wants, as `head` does.
pub fn is_broken_pipe(error: &(dyn Error + 'static)) -> bool {
    let cause = error.source().unwrap_or(error).downcast_ref::<io::Error>();
    cause.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
