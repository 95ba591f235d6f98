//! The crate's one error type.

use std::fmt::{self, Display};
use std::io;
use std::path::Path;

use crate::remedy::Remedy;

/// The result of a fallible termbridge call.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, for code that must react. The [`Error`]'s text is for people.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The operating system refused a read or a write.
    Io,
    /// A file, an argument or a term is not acceptable as given.
    InvalidInput,
    /// Input goes past a documented limit.
    LimitExceeded,
    /// The change goes against what the termbase says, or against a change that its author had not seen.
    Conflict,
    /// There is no index at the path.
    NotAnIndex,
    /// The path already holds something that the call will not overwrite.
    AlreadyExists,
    /// Another writer has the index.
    Locked,
    /// A file of the index is damaged or missing.
    Corrupt,
    /// The index was written by a later release.
    NewerFormat,
    /// The index has no terms in the language.
    UnknownLanguage,
    /// The model or the runtime is needed, and is not on this machine.
    ModelMissing,
    /// The model is not the one that the index was built with.
    ModelMismatch,
    /// The model or the runtime is there, but cannot be converted, loaded or run.
    Model,
    /// The device that was asked for cannot be used.
    Device,
    /// A download failed.
    Download,
    /// The progress callback asked to stop.
    Cancelled,
}

/// An error whose text names the cause and, where it can, what to do.
pub struct Error(Box<Inner>);

struct Inner {
    kind: ErrorKind,
    message: String,
    advice: Option<String>,
    remedies: Vec<Remedy>,
    conflicts: Vec<String>,
    io: Option<io::Error>,
}

impl Error {
    /// Makes an error, as a host's own [`Encoder`](crate::Encoder) must.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Error {
        let message = message.into();
        let (remedies, conflicts) = Default::default();
        Error(Box::new(Inner { kind, message, advice: None, remedies, conflicts, io: None }))
    }

    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The settings or steps that may mend the error, of which any one will do. Most errors have
    /// none, since their text says enough.
    pub fn remedies(&self) -> &[Remedy] {
        &self.0.remedies
    }

    /// Each conflict of a file that could not be imported, with its line and both values. The
    /// error's text names only the first two.
    pub fn conflicts(&self) -> &[String] {
        &self.0.conflicts
    }

    #[cfg(feature = "formats")]
    pub(crate) fn with_conflicts(mut self, conflicts: Vec<String>) -> Error {
        self.0.conflicts = conflicts;
        self
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Error {
        Error::new(ErrorKind::InvalidInput, message)
    }

    /// Adds advice that [`cause`](Self::cause) leaves out.
    pub(crate) fn with_advice(mut self, advice: &str) -> Error {
        self.0.advice = Some(advice.to_owned());
        self
    }

    /// Adds a remedy. The error's text must end in the advice that the remedy carries out.
    pub(crate) fn with_remedy(mut self, remedy: Remedy) -> Error {
        self.0.remedies.push(remedy);
        self
    }

    pub(crate) fn cause(&self) -> &str {
        &self.0.message
    }

    /// Says where the error happened, as in `terms.csv, line 3: …`.
    pub(crate) fn within(mut self, place: impl Display) -> Error {
        self.0.message = format!("{place}: {}", self.0.message);
        self
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0.advice {
            Some(advice) => write!(f, "{}; {advice}", self.0.message),
            None => f.write_str(&self.0.message),
        }
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self}", self.0.kind)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.0.io.as_ref().map(|error| error as _)
    }
}

/// Adds to an I/O error the action and the path that the system leaves out.
pub(crate) trait IoContext<T> {
    /// Reads as `cannot {action} {path}: {cause}`.
    fn cannot(self, action: &str, path: impl AsRef<Path>) -> Result<T>;
}

impl<T> IoContext<T> for io::Result<T> {
    fn cannot(self, action: &str, path: impl AsRef<Path>) -> Result<T> {
        self.map_err(|cause| {
            let message = format!("cannot {action} {}: {cause}", path.as_ref().display());
            let mut error = Error::new(ErrorKind::Io, message);
            error.0.advice = advice(cause.kind()).map(str::to_owned);
            error.0.io = Some(cause);
            error
        })
    }
}

fn advice(kind: io::ErrorKind) -> Option<&'static str> {
    use io::ErrorKind::*;
    match kind {
        NotFound | NotADirectory => Some("check the path"),
        IsADirectory => Some("name a file"),
        PermissionDenied | ReadOnlyFilesystem => {
            Some("change the permissions, or use another place")
        }
        StorageFull | QuotaExceeded => Some("free some space, and try again"),
        _ => None,
    }
}
