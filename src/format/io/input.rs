//! A file to read, with whatever it does not say about itself.

use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8};
use flate2::bufread::MultiGzDecoder;

use super::charset;
use crate::error::{Error, ErrorKind, IoContext, Result};
use crate::remedy::Remedy;
use crate::term::{Prefer, Status, limits};

/// A file to import, and how to read it. A path alone converts into one, and `-` is standard input.
///
/// ```
/// use termbridge::{Input, Model, Writer};
/// # let folder = tempfile::tempdir()?;
/// # let mut writer = Writer::create(folder.path().join("wind.tb"), Model::none())?;
/// # let path = folder.path().join("terms.csv");
///
/// // The file is not in UTF-8, and has no header to name its languages.
/// std::fs::write(&path, b"wind turbine,\xe9olienne\nhub,moyeu\n")?;
/// let input = Input::new(&path).encoding("windows-1252").languages(["en", "fr"]).header(false);
/// assert_eq!(writer.import(input)?.concepts(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Input {
    path: PathBuf,
    /// What a reader gave, in place of a file.
    content: Option<Content>,
    encoding: Option<String>,
    pub(crate) source: Option<String>,
    pub(crate) statuses: Vec<(String, Status)>,
    pub(crate) languages: Vec<String>,
    pub(crate) columns: Vec<(String, String)>,
    pub(crate) header: Option<bool>,
    pub(crate) splits_cells: bool,
    pub(crate) prefer: Option<Prefer>,
    /// The file that has the source texts under the same keys.
    pub(crate) original: Option<Box<Input>>,
}

impl Input {
    /// Makes an input for a file that states its own format, encoding and languages.
    pub fn new(path: impl Into<PathBuf>) -> Input {
        Input {
            path: path.into(),
            content: None,
            encoding: None,
            source: None,
            statuses: Vec::new(),
            languages: Vec::new(),
            columns: Vec::new(),
            header: None,
            splits_cells: true,
            prefer: None,
            original: None,
        }
    }

    /// Takes all that a reader gives, up to 256 MiB, as if it were a file of this name. The name
    /// tells the format and the source, and no file of that name is touched.
    ///
    /// ```
    /// # let folder = tempfile::tempdir()?;
    /// # let mut writer = termbridge::Writer::create(folder.path(), termbridge::Model::none())?;
    /// let upload = termbridge::Input::from_reader("terms.csv", "en,fr\nhub,moyeu".as_bytes())?;
    /// assert_eq!(writer.import(upload)?.concepts(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn from_reader(name: impl Into<PathBuf>, reader: impl Read) -> Result<Input> {
        let input = Input::new(name);
        let content = read_within_limit(reader, &input.path).map_err(|error| input.blame(error))?;
        Ok(Input { content: Some(Content(content.into())), ..input })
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
    ///
    /// ```
    /// // The column `id` holds Indonesian terms, and not the concepts' ids.
    /// let input = termbridge::Input::new("terms.csv").column("id", "lang:id");
    /// ```
    pub fn column(mut self, header: impl Into<String>, meaning: impl Into<String>) -> Input {
        self.columns.push((header.into(), meaning.into()));
        self
    }

    /// Says whether a table has a header. By default the first rows are examined to tell.
    pub fn header(mut self, has_one: bool) -> Input {
        self.header = Some(has_one);
        self
    }

    /// Says whether `hub|boss` or `Kunde/Kundin` in a cell is two terms. By default it is, and a
    /// backslash goes before a bar or a slash that is part of a term.
    pub fn split_cells(mut self, split: bool) -> Input {
        self.splits_cells = split;
        self
    }

    /// Says what one of the termbase's own status values means, such as `OFFICIAL` or `à éviter`.
    pub fn status(mut self, value: impl Into<String>, status: Status) -> Input {
        self.statuses.push((value.into(), status));
        self
    }

    /// Settles the conflicts between the file and later changes to the index, which otherwise stop
    /// the import. The report still names each.
    pub fn prefer(mut self, side: Prefer) -> Input {
        self.prefer = Some(side);
        self
    }

    /// Pairs a file of one language with the file that it translates, by their keys. Checking and
    /// mining read it so. Unless [`languages`](Input::languages) are given, the paths tell them.
    ///
    /// ```
    /// let input = termbridge::Input::new("locales/de.json").translation_of("locales/en.json");
    /// ```
    pub fn translation_of(mut self, source: impl Into<Input>) -> Input {
        self.original = Some(Box::new(source.into()));
        self
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// The file at another path, with this input's settings.
    pub(crate) fn at(&self, path: &Path) -> Input {
        Input { path: path.to_owned(), ..self.clone() }
    }

    fn is_stdin(&self) -> bool {
        self.content.is_none() && self.path == Path::new("-")
    }

    /// The path, unless the bytes come from standard input or a reader.
    pub(crate) fn on_disk(&self) -> Option<&Path> {
        (self.content.is_none() && !self.is_stdin()).then_some(&self.path)
    }

    /// The bytes as a stream, and whether they are being unpacked from gzip.
    pub(crate) fn open(&self) -> Result<(Box<dyn Read>, bool)> {
        let bytes: Box<dyn Read> = match (self.on_disk(), &self.content) {
            (Some(path), _) => Box::new(File::open(path).cannot("open", path)?),
            (None, Some(content)) => Box::new(Cursor::new(content.0.clone())),
            (None, None) => Box::new(io::stdin()),
        };
        let mut bytes = BufReader::new(bytes);
        // A pipe may hold only the first byte of gzip's signature as yet.
        let is_gzip =
            matches!(bytes.fill_buf().cannot("read", &self.path)?, [0x1f] | [0x1f, 0x8b, ..]);
        Ok((if is_gzip { Box::new(MultiGzDecoder::new(bytes)) } else { Box::new(bytes) }, is_gzip))
    }

    /// The encoding that the caller named, or else the one that the file declares, or else UTF-8.
    pub(crate) fn text_encoding(&self, declared: Option<&str>) -> Result<&'static Encoding> {
        let Some(label) = &self.encoding else {
            // A label that could be read without a byte-order mark is not in UTF-16, whatever it
            // says.
            return Ok(declared.and_then(charset::named).map_or(UTF_8, Encoding::output_encoding));
        };
        charset::named(label).ok_or_else(|| {
            Error::invalid(format!("{label:?} is not an encoding; name one such as windows-1252"))
                .with_remedy(Remedy::Encoding)
        })
    }

    pub(crate) fn source_name(&self) -> String {
        self.source.clone().unwrap_or_else(|| unpacked_name(&self.path))
    }

    pub(crate) fn extension(&self) -> String {
        extension(&self.path)
    }

    /// Puts the file's name before an error. An I/O error has the name already.
    pub(crate) fn blame(&self, error: Error) -> Error {
        match error.kind() {
            ErrorKind::Io => error,
            _ if self.is_stdin() => error.within("standard input"),
            _ => error.within(self.path.display()),
        }
    }
}

#[derive(Clone)]
struct Content(Arc<[u8]>);

impl fmt::Debug for Content {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} bytes", self.0.len())
    }
}

pub(super) fn read_within_limit(reader: impl Read, path: &Path) -> Result<Vec<u8>> {
    let mut all = Vec::new();
    reader.take(limits::UNPACKED.most as u64 + 1).read_to_end(&mut all).cannot("read", path)?;
    limits::UNPACKED.check(all.len()).map(|()| all)
}

/// The file's name, without any `.gz`.
fn unpacked_name(path: &Path) -> String {
    let name = if is_gzip(path) { path.file_stem() } else { path.file_name() };
    name.unwrap_or_default().to_string_lossy().into_owned()
}

pub(crate) fn is_gzip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

/// The extension before any `.gz`, in lower case.
pub(crate) fn extension(path: &Path) -> String {
    unpacked_name(path).rsplit_once('.').unwrap_or_default().1.to_ascii_lowercase()
}

impl<P: AsRef<Path>> From<P> for Input {
    fn from(path: P) -> Input {
        Input::new(path.as_ref())
    }
}
