//! The one way of a change to concepts and decisions: all or nothing, and into the history.

use tantivy::time::OffsetDateTime;

use super::ledger::Ledger;
use crate::error::{Error, ErrorKind, Result};
use crate::index::Writer;
use crate::index::write::pending::OpenChange;
use crate::term::{Action, Heading, HistoryLine, Record, Step, limits};

impl Writer {
    /// Names the person whose changes follow. Without a name, a change has no author.
    pub fn set_reviewer(&mut self, name: impl Into<String>) {
        self.reviewer = Some(name.into());
    }

    /// Makes several calls one change in the history, which one [undo](Writer::undo) takes back.
    /// If `calls` fails, none of its changes to terms, concepts and decisions is made.
    ///
    /// ```
    /// # use termbridge::{Model, Term, Writer};
    /// # let folder = tempfile::tempdir()?;
    /// # let mut writer = Writer::create(folder.path(), Model::none())?;
    /// writer.as_one_change(|writer| {
    ///     writer.accept(Term::new("en", "hub")?, Term::new("fr", "moyeu")?)?;
    ///     writer.reject(Term::new("en", "hub")?, Term::new("fr", "noyau")?)
    /// })?;
    /// writer.commit()?;
    /// assert_eq!(writer.snapshot().history().count(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn as_one_change<T>(&mut self, calls: impl FnOnce(&mut Writer) -> Result<T>) -> Result<T> {
        self.pending.begin();
        let outcome = calls(self).and_then(|value| match self.pending.depth() {
            1 => self.write_history().map(|()| value),
            _ => Ok(value),
        });
        self.pending.end(outcome.is_ok());
        outcome
    }

    /// Fails with [`ErrorKind::Conflict`] unless a concept still has this
    /// [version](crate::Concept::version). Call it before an edit that a person made on a copy.
    ///
    /// ```
    /// # use termbridge::{Concept, Edit, Model, Term, Writer};
    /// # let folder = tempfile::tempdir()?;
    /// # let mut writer = Writer::create(folder.path(), Model::none())?;
    /// let shown = Concept::new().with_id("7").with_term(Term::new("en", "hub")?);
    /// writer.add_concept(shown.clone())?;
    /// writer.require("7", &shown.version())?;
    /// writer.edit("7", [Edit::Definition("It holds the blades.".into())])?;
    /// assert!(writer.require("7", &shown.version()).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn require(&mut self, id: &str, version: &str) -> Result<()> {
        let concept = self.ledger().only(id)?;
        if concept.version() == version {
            return Ok(());
        }
        let message = format!("{} was changed meanwhile; read it again", concept.label());
        Err(Error::new(ErrorKind::Conflict, message))
    }

    /// Applies a change. The [`Ledger`] holds each record to the limits.
    pub(crate) fn amend<T>(
        &mut self,
        action: Action,
        steps: impl FnOnce(&mut Ledger<'_>) -> Result<T>,
    ) -> Result<T> {
        self.as_one_change(|writer| {
            let mut ledger = writer.ledger();
            ledger.reviewer = reviewer_name(ledger.reviewer.as_deref())?.map(str::to_owned);
            let value = steps(&mut ledger)?;
            let validate =
                |grown: &Record| grown.validate().map_err(|why| why.within(grown.label()));
            ledger.pending.grown().try_for_each(validate)?;
            ledger.pending.open.deed.get_or_insert((action, ledger.reviewer));
            Ok(value)
        })
    }

    pub(crate) fn ledger(&mut self) -> Ledger<'_> {
        Ledger { commit: &self.commit, pending: &mut self.pending, reviewer: self.reviewer.clone() }
    }

    /// Does what a request asks, unless the history has the request's key. Then this gives what
    /// the request gave the first time. With it comes the change's number, if anything changed.
    #[cfg(feature = "serve")]
    pub(crate) fn once<T: serde::Serialize + serde::de::DeserializeOwned>(
        &mut self,
        key: Option<String>,
        request: impl FnOnce(&mut Writer) -> Result<T>,
    ) -> Result<(Option<u64>, T)> {
        let (change, answer) = if let Some(key) = &key
            && let Some((change, HistoryLine::Reminder(earlier))) =
                self.ledger().history().find(key)?.next().transpose()?
            && let Ok(answer) = serde_json::from_value(earlier.said)
        {
            (change, answer)
        } else {
            let change = self.ledger().next_change()?;
            let answer = self.as_one_change(|writer| {
                let answer = request(writer)?;
                let said = serde_json::json!(answer);
                let reminder =
                    |key| crate::term::Reminder { key, file: None, said, has_lost: false };
                writer.pending.open.reminders.extend(key.map(reminder));
                Ok(answer)
            })?;
            (change, answer)
        };
        let heading = self.ledger().history().heading(change)?;
        Ok((heading.filter(Heading::is_listed).map(|_| change), answer))
    }

    fn write_history(&mut self) -> Result<()> {
        let (steps, open) = (self.pending.steps(&self.commit)?, &self.pending.open);
        if !steps.is_empty()
            || !open.reminders.is_empty()
            || open.undoes.is_some()
            || open.conflicts > 0
        {
            let (change, open) =
                (self.ledger().next_change()?, std::mem::take(&mut self.pending.open));
            lines(change, open, steps).for_each(|line| self.pending.history.push(&line));
        }
        Ok(())
    }
}

/// The lines of a change that is made now.
pub(in crate::index) fn lines(
    change: u64,
    open: OpenChange,
    steps: Vec<Step>,
) -> impl Iterator<Item = HistoryLine> {
    let OpenChange { deed, files, undoes, conflicts, reminders, .. } = open;
    let ((action, who), now) = (deed.unwrap_or((Action::Add, None)), OffsetDateTime::now_utc());
    let (hour, minute, second) = now.to_hms();
    let when = format!("{}T{hour:02}:{minute:02}:{second:02}Z", now.date());
    let heading =
        Heading { change, when, who, action, files, undoes, conflicts, steps: steps.len() };
    let steps = steps.into_iter().map(|step| HistoryLine::Step(Box::new(step)));
    let reminders = reminders.into_iter().map(HistoryLine::Reminder);
    [HistoryLine::Heading(heading)].into_iter().chain(steps).chain(reminders)
}

/// A name as a person typed it. A blank name is none.
pub(in crate::index) fn reviewer_name(name: Option<&str>) -> Result<Option<&str>> {
    let length = name.map_or(0, |name| name.chars().count());
    limits::REVIEWER.check(length).map_err(|error| error.within("the reviewer"))?;
    Ok(name.map(str::trim).filter(|name| !name.is_empty()))
}
