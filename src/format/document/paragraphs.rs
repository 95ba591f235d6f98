//! What the reader of each kind of document is given, and how it fails.

use crate::error::{Error, Result};

pub(super) type Visit<'a> = &'a mut dyn FnMut(&str) -> Result<()>;

/// Why a file gave no text.
pub(super) enum Fault {
    /// The others may serve without it.
    Unreadable(String),
    /// The user must mend it, or some of it has been taken.
    Fatal(Error),
}

impl From<Error> for Fault {
    fn from(error: Error) -> Fault {
        Fault::Fatal(error)
    }
}
