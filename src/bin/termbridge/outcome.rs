//! How a command ends.

use std::error::Error;
use std::io;

/// A command's result. The error is the library's, one from writing the output, or a message.
pub type Outcome<T = ()> = Result<T, Box<dyn Error>>;

/// Whether the output's reader has all that it wants, as `head` does.
pub fn is_broken_pipe(error: &(dyn Error + 'static)) -> bool {
    let cause = error.source().unwrap_or(error).downcast_ref::<io::Error>();
    cause.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
