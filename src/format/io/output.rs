//! A file to write, and what to put into it.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;

use super::input;
use crate::error::{Error, IoContext, Result};

/// A file to export to. A path alone converts into one, and `-` is standard output.
///
/// The extension chooses the format, and a further `.gz` compresses the file. An earlier file is
/// replaced only once the new one is complete.
///
/// ```
/// use termbridge::{Model, Output, Term, Writer};
/// # let folder = tempfile::tempdir()?;
/// # let mut writer = Writer::create(folder.path().join("wind.tb"), Model::none())?;
/// # let path = folder.path().join("glossary.tsv");
///
/// writer.accept(Term::new("en", "hub")?, Term::new("fr", "moyeu")?)?;
/// writer.commit()?;
/// writer.snapshot().export(Output::new(&path).format("mt").languages(["fr", "en"]))?;
/// assert_eq!(std::fs::read_to_string(&path)?, "moyeu\thub\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Output {
    pub(crate) path: PathBuf,
    format: Option<String>,
    pub(crate) languages: Vec<String>,
    pub(crate) candidates: bool,
    pub(crate) reviews: bool,
    pub(crate) is_review_sheet: bool,
    pub(crate) is_findings_sheet: bool,
}

impl Output {
    /// Makes an output that takes every language, and not the unreviewed terms.
    pub fn new(path: impl Into<PathBuf>) -> Output {
        Output {
            path: path.into(),
            format: None,
            languages: Vec::new(),
            candidates: false,
            reviews: false,
            is_review_sheet: false,
            is_findings_sheet: false,
        }
    }

    /// Names the format: `tbx`, `tbx2`, `multiterm`, `skos`, `xlsx`, `csv`, `tsv`, `tmx`, `jsonl`,
    /// `synonyms` for OpenSearch, `synonyms-after-stop` for an analyser that drops stop words first, or
    /// `mt` for the two columns that machine translation services take.
    pub fn format(mut self, name: impl Into<String>) -> Output {
        self.format = Some(name.into());
        self
    }

    /// Keeps these languages alone, in this order.
    pub fn languages<L: AsRef<str>>(mut self, tags: impl IntoIterator<Item = L>) -> Output {
        self.languages = tags.into_iter().map(|tag| tag.as_ref().to_owned()).collect();
        self
    }

    /// Whether to write the unpaired terms too.
    pub fn candidates(mut self, candidates: bool) -> Output {
        self.candidates = candidates;
        self
    }

    /// Whether to write the internal record too: reviewers' names, their comments and, in TBX, the
    /// decisions. JSON Lines always has those.
    pub fn reviews(mut self, reviews: bool) -> Output {
        self.reviews = reviews;
        self
    }

    pub(crate) fn extension(&self) -> String {
        input::extension(&self.path)
    }

    pub(crate) fn format_name(&self) -> String {
        self.format.as_deref().map_or_else(|| self.extension(), str::to_ascii_lowercase)
    }

    /// Refuses to put text under the name of a workbook, which no spreadsheet would then open.
    pub(crate) fn require_fit(&self, format: &str) -> Result<()> {
        let extension = self.extension();
        if !["xlsx", "xlsm", "xls", "ods"].contains(&&*extension)
            || format == "xlsx" && extension == "xlsx"
        {
            return Ok(());
        }
        let path = self.path.display();
        Err(Error::invalid(format!(
            "{path} would be no {extension} workbook; give the file another ending"
        )))
    }

    /// Fills the file with whatever `write` gives. If that fails, an earlier file stays as it was.
    ///
    /// The name of a workbook is refused, unless the [format](Output::format) is set to `xlsx`.
    ///
    /// ```
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("terms.txt.gz");
    /// termbridge::Output::new(&path).write(|out| writeln!(out, "hub"))?;
    /// assert_eq!(termbridge::Input::new(&path).queries()?, ["hub"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn write(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        self.write_as(self.format.as_deref().unwrap_or_default(), write)
    }

    pub(crate) fn write_as(
        &self,
        format: &str,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        self.require_fit(format)?;
        let fill = |file: &mut dyn Write| self.pack(file, write);
        let written = match fs::metadata(&self.path) {
            _ if self.path == Path::new("-") => fill(&mut io::stdout().lock()),
            // A pipe or a device cannot be replaced.
            Ok(found) if !found.is_file() => {
                File::create(&self.path).and_then(|mut file| fill(&mut file))
            }
            found => replace(&self.path, found.ok(), fill),
        };
        written.cannot("write", &self.path)
    }

    /// Buffers what `write` gives, and packs it if the name ends in `.gz`.
    pub(crate) fn pack(
        &self,
        sink: &mut dyn Write,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut out = BufWriter::new(sink);
        if input::is_gzip(&self.path) {
            let mut packed = BufWriter::new(GzEncoder::new(&mut out, Compression::default()));
            write(&mut packed)?;
            packed.into_inner().map_err(io::IntoInnerError::into_error)?.finish()?;
        } else {
            write(&mut out)?;
        }
        out.flush()
    }
}

/// Refuses a folder that has anything in it.
#[cfg(any(feature = "corpus", feature = "words"))]
pub(crate) fn require_vacant(folder: &Path) -> Result<()> {
    if fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_some()) {
        let message = format!("{} holds other files; name a new folder", folder.display());
        return Err(Error::new(crate::ErrorKind::AlreadyExists, message));
    }
    Ok(())
}

fn replace(
    path: &Path,
    earlier: Option<fs::Metadata>,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    let mut file = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
    if let Some(earlier) = earlier {
        file.as_file().set_permissions(earlier.permissions())?;
    }
    fill(file.as_file_mut())?;
    file.as_file().sync_all()?;
    file.persist(&path).map(drop).map_err(|failure| failure.error)
}

impl<P: AsRef<Path>> From<P> for Output {
    fn from(path: P) -> Output {
        Output::new(path.as_ref())
    }
}
