//! Exports a termbase.

use std::io::Write;

use crate::error::Result;
use crate::format::{self, ExportReport, Output};
use crate::index::Snapshot;
use crate::term::Record;

impl Snapshot {
    /// Writes the termbase to a file, and reports what its format has no place for. An export
    /// [never harms](Output::check) an index or a review sheet.
    ///
    /// JSON Lines is the backup, and holds the decisions and the history too. Every other format is
    /// for others to read, so it has no reviewer's name, comment or rejection unless
    /// [that is asked for](Output::reviews).
    ///
    /// ```
    /// # use termbridge::{Model, Output, Term, Writer};
    /// # let folder = tempfile::tempdir()?;
    /// # let mut writer = Writer::create(folder.path().join("wind.tb"), Model::none())?;
    /// # writer.accept(Term::new("en", "hub")?, Term::new("fr", "moyeu")?)?;
    /// # writer.commit()?;
    /// # let (snapshot, path) = (writer.snapshot(), folder.path().join("terms.tbx"));
    /// let report = snapshot.export(Output::new(path).format("tbx2"))?;
    /// assert!(report.dropped().is_empty());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn export(&self, output: impl Into<Output>) -> Result<ExportReport> {
        let output = output.into();
        output.check(&[], Some(self))?;
        self.write_records(&output, None)
    }

    /// Writes an [export](Snapshot::export) to a writer. The output's name only tells the format, and
    /// no file is touched.
    ///
    /// ```
    /// # use termbridge::{Model, Term, Writer};
    /// # let folder = tempfile::tempdir()?;
    /// # let mut writer = Writer::create(folder.path(), Model::none())?;
    /// # writer.accept(Term::new("en", "hub")?, Term::new("fr", "moyeu")?)?;
    /// # writer.commit()?;
    /// # let snapshot = writer.snapshot();
    /// let mut download = Vec::new();
    /// snapshot.export_to(&mut download, "terms.tbx")?;
    /// assert!(String::from_utf8(download)?.contains("moyeu"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn export_to(
        &self,
        mut writer: impl Write,
        output: impl Into<Output>,
    ) -> Result<ExportReport> {
        self.write_records(&output.into(), Some(&mut writer))
    }

    fn write_records(&self, output: &Output, sink: Option<&mut dyn Write>) -> Result<ExportReport> {
        output.languages.iter().try_for_each(|tag| self.require(&tag.parse()?))?;
        let mut others = Vec::new();
        for record in self.commit.records(0) {
            match record?.1 {
                decision @ Record::Decision(_) => others.push(decision),
                candidate @ Record::Candidate(_) if output.candidates => others.push(candidate),
                _ => {}
            }
        }
        let history = self.commit.history();
        let as_of = history.heading(history.last_change()?)?.map(|heading| heading.mark());
        let backup = Some(Box::new(self.backup_lines()) as _);
        format::export(
            format::Exported { entries: self.entries()?, others, as_of, backup },
            output,
            sink,
        )
    }
}
