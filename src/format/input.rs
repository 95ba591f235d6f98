//! A file to read, with whatever it does not say about itself.

use std::path::{Path, PathBuf};

use super::bytes::Bytes;
use super::text;
use crate::error::{Error, ErrorKind, Result};
use crate::term::{Status, key};

/// A file to import, and how to read it. A path alone converts into one, and `-` is standard input.
///
/// ```
/// let input = termbridge::Input::new("terms.csv").encoding("windows-1252").column("id", "lang:id");
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Input {
    path: PathBuf,
    pub(super) encoding: Option<String>,
    pub(super) source: Option<String>,
    pub(super) statuses: Vec<(String, Status)>,
    pub(super) languages: Vec<String>,
    pub(super) columns: Vec<(String, String)>,
}

impl Input {
    /// Reads the file as it describes itself.
    pub fn new(path: impl Into<PathBuf>) -> Input {
        Input {
            path: path.into(),
            encoding: None,
            source: None,
            statuses: Vec::new(),
            languages: Vec::new(),
            columns: Vec::new(),
        }
    }

    /// Names the encoding, such as `windows-1252`, of a file that is not UTF-8 and has no
    /// byte-order mark.
    pub fn encoding(mut self, label: impl Into<String>) -> Input {
        self.encoding = Some(label.into());
        self
    }

    /// Names the termbase that the concepts' ids belong to. The default is the file's name.
    pub fn source(mut self, name: impl Into<String>) -> Input {
        self.source = Some(name.into());
        self
    }

    /// Gives the languages, in order, of a file that does not name them.
    pub fn languages<L: AsRef<str>>(mut self, tags: impl IntoIterator<Item = L>) -> Input {
        self.languages = tags.into_iter().map(|tag| tag.as_ref().to_owned()).collect();
        self
    }

    /// Says what the column with this header holds: `lang:TAG`, `id`, `field`, `skip`, or any
    /// header that would be understood, such as `definition:fr`.
    pub fn column(mut self, header: impl Into<String>, meaning: impl Into<String>) -> Input {
        self.columns.push((header.into(), meaning.into()));
        self
    }

    /// Says what one of the termbase's own status values means, such as `OFFICIAL` or `à éviter`.
    pub fn status(mut self, value: impl Into<String>, status: Status) -> Input {
        self.statuses.push((value.into(), status));
        self
    }

    /// Reads the file as queries: the first tab-separated cell of each line that is not blank.
    pub fn queries(&self) -> Result<Vec<String>> {
        let mut queries = Vec::new();
        self.for_each_line(|_, line| {
            let query = text::first_cell(line);
            crate::term::limits::QUERY.check(query.len())?;
            if !key::is_blank(query) {
                queries.push(query.to_owned());
            }
            Ok(())
        })?;
        Ok(queries)
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Fails now for a file that is not there.
    #[cfg(feature = "hosts")]
    pub(crate) fn existing(self) -> Result<Input> {
        use crate::error::IoContext;
        if !self.is_stdin() {
            std::fs::metadata(&self.path).cannot("open", &self.path)?;
        }
        Ok(self)
    }

    /// Another file, read in the same way.
    #[cfg(feature = "corpus")]
    pub(super) fn at(&self, path: &Path) -> Input {
        Input { path: path.to_owned(), ..self.clone() }
    }

    pub(super) fn is_stdin(&self) -> bool {
        self.path == Path::new("-")
    }

    pub(crate) fn source_name(&self) -> String {
        self.source.clone().unwrap_or_else(|| unpacked_name(&self.path))
    }

    pub(crate) fn extension(&self) -> String {
        extension(&self.path)
    }

    /// Calls `visit` with each line's number and text, and says where it failed.
    pub(crate) fn for_each_line(
        &self,
        mut visit: impl FnMut(u64, &str) -> Result<()>,
    ) -> Result<()> {
        let mut read = || {
            let mut lines = Bytes::open(self)?.lines()?;
            while let Some((number, line)) = lines.next_line()? {
                visit(number, line.trim_end_matches(['\r', '\n']))
                    .map_err(|error| text::at_line(error, number))?;
            }
            Ok(())
        };
        read().map_err(|error| self.blame(error))
    }

    /// Puts the file's name before an error that lacks it.
    pub(crate) fn blame(&self, error: Error) -> Error {
        match error.kind() {
            ErrorKind::Io => error,
            _ if self.is_stdin() => error.within("standard input"),
            _ => error.within(self.path.display()),
        }
    }
}

/// The file's name, without any `.gz`.
fn unpacked_name(path: &Path) -> String {
    let name = if is_gzip(path) { path.file_stem() } else { path.file_name() };
    name.unwrap_or_default().to_string_lossy().into_owned()
}

pub(super) fn is_gzip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

/// In lower case, and the one before any `.gz`.
pub(super) fn extension(path: &Path) -> String {
    unpacked_name(path).rsplit_once('.').unwrap_or_default().1.to_ascii_lowercase()
}

impl<P: AsRef<Path>> From<P> for Input {
    fn from(path: P) -> Input {
        Input::new(path.as_ref())
    }
}
