//! One reading of one file: what its rows said the last time, and the conflicts that it meets.

use std::collections::BTreeSet;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::links::EntryKey;
use crate::error::{Error, ErrorKind, Result};
use crate::format::{Imported, Input};
use crate::index::review::ledger::Ledger;
use crate::remedy::Remedy;
use crate::term::{Action, Conflict, Heading, HistoryLine, Prefer, Reminder, digest, hexadecimal};

/// Stands for the line of a remark that is about no one line.
pub(super) const WHOLE_FILE: u64 = 0;

pub(super) struct FileReading {
    /// The file's name, without its folder.
    name: String,
    /// Tells the file from other people's copies of it. An upload has nothing that does.
    place: Option<String>,
    prefer: Option<Prefer>,
    /// If the file is an export of this index that says so, the latest change when it was made.
    pub as_of: Option<u64>,
    conflicts: Vec<(u64, Conflict)>,
    reminders: Vec<(u64, Reminder)>,
    /// What the person should know of a line.
    pub remarks: Vec<(u64, String)>,
}

/// What a row said when an earlier change read it.
pub(super) struct Said<T> {
    pub change: u64,
    pub said: T,
}

/// The readings of a row that have not been undone, newest first.
pub(super) struct Recalled<T> {
    /// The latest from this very file, by the same person.
    pub own: Option<Said<T>>,
    pub others: Vec<Said<T>>,
}

impl<T> Recalled<T> {
    /// The readings that the row must differ from to say anything new. A person who changes
    /// their own file back has said something new, but an old copy has not.
    pub fn known(&self) -> &[Said<T>] {
        if self.own.is_some() { self.own.as_slice() } else { &self.others }
    }
}

/// The key under which the history keeps what a row said.
pub(super) fn row_key(row: impl Serialize) -> String {
    hexadecimal(&digest(row))
}

impl FileReading {
    pub fn new(input: &Input) -> FileReading {
        let place = input.on_disk().and_then(|path| path.canonicalize().ok());
        FileReading {
            name: input.path().file_name().unwrap_or_default().to_string_lossy().into_owned(),
            place: place.map(|path| row_key(path.to_string_lossy())),
            prefer: input.prefer,
            as_of: None,
            conflicts: Vec::new(),
            reminders: Vec::new(),
            remarks: Vec::new(),
        }
    }

    /// Learns when an export was made. The mark of another index's change counts for nothing.
    pub fn date(&mut self, ledger: &Ledger<'_>, file: &Imported) -> Result<()> {
        let keyed = file.concepts.iter().find_map(|entry| EntryKey::of(entry.key.as_ref()?).as_of);
        let mut backed_up = file.backup.iter().flat_map(|backup| backup.history.iter().rev());
        let latest = backed_up.find_map(|(_, json)| match serde_json::from_str(json) {
            Ok(HistoryLine::Heading(heading)) => Some(heading.mark()),
            _ => None,
        });
        let mark = keyed.or(latest.as_deref()).unwrap_or_default();
        let heading = Heading::change_in(mark).map(|change| ledger.history().heading(change));
        self.as_of =
            heading.transpose()?.flatten().filter(|own| own.mark() == mark).map(|own| own.change);
        Ok(())
    }

    /// A reading from before the file was made was of another file. One that lost its conflicts does
    /// not count once the file is to win them.
    pub fn recall<T: DeserializeOwned>(
        &self,
        ledger: &Ledger<'_>,
        key: &str,
    ) -> Result<Recalled<T>> {
        let (history, mut recalled) =
            (ledger.history(), Recalled { own: None, others: Vec::new() });
        for line in history.find(key)? {
            if let (change, HistoryLine::Reminder(reminder)) = line?
                && Some(change) > self.as_of
                && !(reminder.has_lost && self.side() == Prefer::File)
                && !history.is_undone(change)?
                && let Ok(said) = serde_json::from_value(reminder.said)
            {
                let is_own = self.place.is_some()
                    && reminder.file == self.place
                    && history.heading(change)?.is_some_and(|own| own.who == ledger.reviewer);
                match &recalled.own {
                    None if is_own => recalled.own = Some(Said { change, said }),
                    _ => recalled.others.push(Said { change, said }),
                }
            }
        }
        Ok(recalled)
    }

    /// Has the history keep what the row on this line says.
    pub fn remember(&mut self, line: u64, key: String, said: &impl Serialize) {
        let (file, said) = (self.place.clone(), serde_json::json!(said));
        self.reminders.push((line, Reminder { key, file, said, has_lost: false }));
    }

    /// Whether a change is an import of this file that was undone, or that undo. The person may
    /// then add the file again, so the history of both says nothing about it.
    pub fn is_void(&self, ledger: &Ledger<'_>, change: u64) -> Result<bool> {
        let history = ledger.history();
        let undone = history.heading(change)?.and_then(|own| own.undoes).unwrap_or(change);
        let import = history.heading(undone)?.filter(|own| own.action == Action::Import);
        Ok(import
            .is_some_and(|own| own.files.contains(&self.name) && Some(own.change) > self.as_of)
            && history.is_undone(undone)?)
    }

    /// The side that settles conflicts. With none named, nothing of the file will be kept anyway.
    pub fn side(&self) -> Prefer {
        self.prefer.unwrap_or(Prefer::Stored)
    }

    /// Notes a conflict, and returns whether the file wins it.
    pub fn meet(&mut self, line: u64, conflict: Conflict) -> bool {
        self.conflicts.push((line, conflict));
        self.side() == Prefer::File
    }

    /// Fails if there is a conflict that nobody has settled. Returns the remarks, in their order.
    pub fn finish(mut self, ledger: &mut Ledger<'_>) -> Result<Vec<(u64, String)>> {
        let outcome = match self.prefer {
            None if !self.conflicts.is_empty() => return Err(self.refusal()),
            Some(Prefer::File) => "the file wins",
            _ => "the index stays as it is",
        };
        let lost = BTreeSet::from_iter(
            self.conflicts.iter().map(|&(line, _)| line).filter(|_| self.side() == Prefer::Stored),
        );
        let mark = |(line, reminder)| Reminder { has_lost: lost.contains(&line), ..reminder };
        ledger.pending.open.reminders.extend(self.reminders.into_iter().map(mark));
        ledger.pending.open.conflicts += self.conflicts.len();
        ledger.pending.open.files.push(self.name);
        let settled = |(line, conflict)| (line, format!("a conflict, where {outcome}: {conflict}"));
        self.remarks.extend(self.conflicts.into_iter().map(settled));
        self.remarks.sort_by_key(|&(line, _)| line);
        Ok(self.remarks)
    }

    fn refusal(&self) -> Error {
        let all =
            Vec::from_iter(self.conflicts.iter().map(|(line, own)| format!("line {line}: {own}")));
        let listed = match &all[..] {
            [first, second, _, ..] => format!("{first}; {second}; and {} more", all.len() - 2),
            few => few.join("; "),
        };
        Error::new(
            ErrorKind::Conflict,
            format!("it conflicts with the index, so nothing is added: {listed}"),
        )
        .with_conflicts(all)
        .with_advice("make the two agree, or say which side wins")
        .with_remedy(Remedy::Prefer)
    }
}
