//! A writer's calls that read files.

use crate::error::{Error, Result};
use crate::format::{self, ImportReport, Imported, Input};
use crate::index::Writer;
use crate::remedy::Remedy;
use crate::term::Record;

impl Writer {
    /// Adds the concepts of a termbase, or the decisions of a review sheet. A file with a fault
    /// anywhere adds nothing.
    pub fn import(&mut self, input: impl Into<Input>) -> Result<ImportReport> {
        let input = input.into();
        let imported = format::read_glossary(&input)?;
        let has_id =
            |record: &&Record| matches!(record, Record::Concept(concept) if concept.id().is_some());
        let source = input.source_name();
        if let Some(other) = self.sources.get(&source).filter(|&other| other != input.path())
            && imported.records.iter().filter(has_id).any(|record| self.pending.has(record))
        {
            let remedy = "rename one file, or import them apart and name the source of each";
            return Err(input.blame(
                Error::invalid(format!(
                    "its ids would replace those of {}; {remedy}",
                    other.display()
                ))
                .with_remedy(Remedy::Source),
            ));
        }
        let report = self.take(imported)?;
        self.sources.insert(source, input.path().to_owned());
        Ok(report)
    }

    /// Adds unpaired terms from a file: the first tab-separated cell of each line.
    pub fn import_terms(
        &mut self,
        lang: impl AsRef<str>,
        input: impl Into<Input>,
    ) -> Result<ImportReport> {
        self.take(format::read_terms(&input.into(), &lang.as_ref().parse()?)?)
    }

    fn take(&mut self, imported: Imported) -> Result<ImportReport> {
        let addition = |(line, concept, term)| {
            let place = format!("{}: line {line}", imported.report.path().display());
            self.addition(concept, term).map_err(|error| error.within(place))
        };
        let additions = imported.additions.into_iter().map(addition).collect::<Result<Vec<_>>>()?;
        self.put(imported.records)?;
        additions.into_iter().for_each(|addition| self.apply(addition));
        Ok(imported.report)
    }
}
