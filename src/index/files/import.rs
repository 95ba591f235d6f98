//! A writer's calls that read files.

use std::collections::HashMap;
use std::path::PathBuf;

use super::entries::Entries;
use super::reading::FileReading;
use crate::error::{Error, Result};
use crate::format::{self, ImportReport, Imported, Input};
use crate::index::Writer;
use crate::index::review::ledger::Ledger;
use crate::term::{Action, Conflict, Decision, Record, Verdict, handle};

impl Writer {
    /// Adds the concepts of a termbase, or the decisions of a review sheet. A file with a fault
    /// anywhere adds nothing.
    ///
    /// An entry that is already stored changes its concept, and only in what the file has changed. If
    /// the index has changed the same thing since, the call fails with
    /// [`ErrorKind::Conflict`](crate::ErrorKind::Conflict), unless the input [prefers](Input::prefer) a side.
    ///
    /// ```
    /// # use termbridge::{Input, Model, Writer};
    /// # let folder = tempfile::tempdir()?;
    /// # let mut writer = Writer::create(folder.path(), Model::none())?;
    /// let table = "id,en,fr\n7,hub,moyeu\n";
    /// writer.import(Input::from_reader("wind.csv", table.as_bytes())?)?;
    /// assert_eq!(writer.commit()?.added(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn import(&mut self, input: impl Into<Input>) -> Result<ImportReport> {
        self.import_all(vec![input.into()], false).map(|mut reports| reports.remove(0))
    }

    /// Imports files, and removes each concept of their sources that none of the files has.
    /// [`changes`](Writer::changes) shows the outcome before the commit.
    ///
    /// ```
    /// # use termbridge::{Input, Model, Writer};
    /// # let folder = tempfile::tempdir()?;
    /// # let mut writer = Writer::create(folder.path().join("wind.tb"), Model::none())?;
    /// writer.import(Input::from_reader("wind.csv", &b"id,en,fr\n7,hub,moyeu\n8,blade,pale\n"[..])?)?;
    /// writer.commit()?;
    ///
    /// writer.sync([Input::from_reader("wind.csv", &b"id,en,fr\n7,hub,moyeu\n"[..])?])?;
    /// assert_eq!(writer.commit()?.removed(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn sync(
        &mut self,
        inputs: impl IntoIterator<Item = impl Into<Input>>,
    ) -> Result<Vec<ImportReport>> {
        self.import_all(inputs.into_iter().map(Into::into).collect(), true)
    }

    /// Adds unpaired terms from a file: the first tab-separated cell of each line.
    pub fn import_terms(
        &mut self,
        lang: impl AsRef<str>,
        input: impl Into<Input>,
    ) -> Result<ImportReport> {
        let (lang, mut records) = (lang.as_ref().parse()?, self.spool());
        let report = format::read_terms(&input.into(), &lang, |record| _ = records.push(&record))?;
        self.put_spooled(&records).map(|()| report)
    }

    fn import_all(&mut self, inputs: Vec<Input>, sync: bool) -> Result<Vec<ImportReport>> {
        let mut files = inputs.iter().map(format::read_glossary).collect::<Result<Vec<_>>>()?;
        if let [file] = &mut files[..]
            && self.can_restore(file)?
        {
            return self
                .restore(file)
                .map(|report| vec![report])
                .map_err(|error| inputs[0].blame(error));
        }
        let mut sources = self.sources.clone();
        let reports = self.amend(Action::Import, |ledger| {
            let (mut entries, mut reports) = (Entries::new(sync), Vec::new());
            let count = files.len();
            for (mut file, input) in files.into_iter().zip(&inputs) {
                let is_last = reports.len() + 1 == count;
                let taken = take(ledger, &mut file, &mut entries, &mut sources, is_last);
                reports.push(taken.map(|()| file.report).map_err(|error| input.blame(error))?);
            }
            Ok(reports)
        })?;
        self.sources = sources;
        Ok(reports)
    }
}

/// Applies one file. `sources` has the file that each source's pending concepts came from.
fn take(
    ledger: &mut Ledger<'_>,
    file: &mut Imported,
    entries: &mut Entries,
    sources: &mut HashMap<String, PathBuf>,
    is_last: bool,
) -> Result<()> {
    let (mut reading, input) = (FileReading::new(&file.input), file.input.clone());
    reading.date(ledger, file)?;
    let earlier = sources.insert(input.source_name(), input.path().to_owned());
    let namesake = earlier.filter(|earlier| earlier != input.path() && input.source.is_none());
    match file.review.take() {
        None => {
            let companions = Vec::from_iter(sources.keys().cloned());
            entries.take(ledger, file, &mut reading, namesake.as_deref(), &companions)?;
        }
        Some(_) if !file.concepts.is_empty() => {
            let message = "it has both a review sheet and a glossary; save them apart";
            return Err(Error::invalid(message));
        }
        Some(review) => file.report.decisions += ledger.review(&review, &mut reading)?,
    }
    for (line, record) in std::mem::take(&mut file.records) {
        match record {
            Record::Decision(decision) => take_decision(ledger, (line, decision), &mut reading),
            unpaired => ledger.put(unpaired),
        }
        .map_err(|error| format::at_line(error, line))?;
    }
    if is_last {
        entries.finish(ledger, &mut reading)?;
    }
    reading.finish(ledger)?.into_iter().for_each(|(line, remark)| file.remark(line, remark));
    Ok(())
}

/// A dated decision comes from an export, with its concept. An undated one is made now, unless a
/// concept has its pair. Neither says anything new if the history has had it.
fn take_decision(
    ledger: &mut Ledger<'_>,
    (line, decision): (u64, Decision),
    reading: &mut FileReading,
) -> Result<()> {
    let (pair, outcome) = (&decision.terms, decision.outcome());
    let standing = ledger.decision_on(pair)?;
    if standing.as_ref().is_some_and(|own| own.outcome() == outcome && decision.is_dated()) {
        return Ok(());
    }
    let is_it = |own: &Decision| own.outcome() == outcome && own.is_dated() == decision.is_dated();
    for step in ledger.history().steps_of(&handle(Decision::identity_of(pair)))? {
        let (change, step) = step?;
        if step.before.as_ref().and_then(Record::as_decision).is_some_and(is_it)
            && !reading.is_void(ledger, change)?
        {
            let remark = format!(
                "{} was {outcome} until change {change}, which stands",
                Decision::label_of(pair)
            );
            reading.remarks.push((line, remark));
            return Ok(());
        }
    }
    let is_housed = decision.verdict == Verdict::Rejected || !ledger.holders(pair)?.is_empty();
    match standing {
        Some(own) if decision.is_dated() => {
            let [stored, given] = [own.outcome(), outcome].map(str::to_owned);
            let conflict = Conflict { what: Decision::label_of(pair), stored, given };
            if reading.meet(line, conflict) { ledger.decide(decision, None) } else { Ok(()) }
        }
        None if is_housed => ledger.put(Record::Decision(decision)),
        // Its concept was edited in the file.
        None if decision.is_dated() => Ok(()),
        _ => ledger.decide(decision, None),
    }
}
