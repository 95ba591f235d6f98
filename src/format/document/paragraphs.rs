//! What the reader of each kind of document is given, and how it fails.

use crate::error::{Error, Result};

pub(super) type Visit<'a> = &'a mut dyn FnMut(&str) -> Result<()>;

/// Why a file gave no text.
pub(super) enum Fault {
    /// The file is skipped for this reason, and the job goes on with the other files.
    Unreadable(String),
    /// The job stops, since the user must mend the file, or some of its text has been taken.
    Fatal(Error),
}

impl Fault {
    pub fn unreadable(reason: impl ToString) -> Fault {
        Fault::Unreadable(reason.to_string())
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Fault {
        Fault::Fatal(error)
    }
}
