//! The lines that a history is made of, on disk and in a backup alike.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::term::concept::Concept;
#[cfg(feature = "formats")]
use crate::term::identity;
use crate::term::record::Record;

/// What a person did in one change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Action {
    /// Imported a termbase, an export or a review sheet.
    Import,
    /// Added a concept.
    Add,
    /// Edited a concept.
    Edit,
    /// Merged concepts.
    Merge,
    /// Removed concepts or terms.
    Remove,
    /// Replaced a term everywhere.
    Replace,
    /// Approved pairs.
    Accept,
    /// Ruled a pair out.
    Reject,
    /// Forbade a translation.
    Forbid,
    /// Took back the decision on a pair.
    Withdraw,
    /// Took back an earlier change.
    Undo,
    /// Purged the history.
    Purge,
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// A change is a heading, then its steps, and then its reminders.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum HistoryLine {
    Heading(Heading),
    Step(Box<Step>),
    Reminder(Reminder),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Heading {
    /// Changes are numbered from 1, and no number is used twice.
    pub change: u64,
    pub when: String,
    pub who: Option<String>,
    pub action: Action,
    /// The names of the imported files, without their folders.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub undoes: Option<u64>,
    /// The conflicts that an import settled.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub conflicts: usize,
    pub steps: usize,
}

/// One record, as a change found it and as it left it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Step {
    pub before: Option<Record>,
    pub after: Option<Record>,
}

/// What a row of a file or a request said, by which it is known when it comes again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Reminder {
    /// A hash that names the row or the request.
    pub key: String,
    /// A hash of the file's path, which may hold a login name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    pub said: Value,
    /// The row was in conflict with the index, and the index won.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_lost: bool,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl Heading {
    /// Whether a person would see a change here. Any other is kept only for its reminders.
    pub fn is_listed(&self) -> bool {
        self.steps + self.conflicts > 0 || self.undoes.is_some()
    }

    /// Names the change in an export. The hash tells it from another index's change of that number.
    #[cfg(feature = "formats")]
    pub fn mark(&self) -> String {
        let hash = identity::digest((&self.when, self.action, self.steps));
        format!("c{}y{}", self.change, identity::hexadecimal(&hash[..3]))
    }

    /// The number in a [mark](Heading::mark).
    #[cfg(feature = "formats")]
    pub fn change_in(mark: &str) -> Option<u64> {
        mark.strip_prefix('c')?.split_once('y')?.0.parse().ok()
    }

    /// The key under which the changes that undo this one are found.
    pub fn undo_key(change: u64) -> String {
        format!("\tundo {change}")
    }
}

impl Step {
    pub fn records(&self) -> impl Iterator<Item = &Record> {
        self.after.iter().chain(&self.before)
    }

    pub fn concepts(&self) -> impl Iterator<Item = &Concept> {
        self.records().filter_map(Record::as_concept)
    }
}

impl HistoryLine {
    /// What the line is found by.
    pub fn keys(&self) -> Vec<String> {
        match self {
            HistoryLine::Heading(heading) => Vec::from_iter(heading.undoes.map(Heading::undo_key)),
            HistoryLine::Step(step) => step.records().flat_map(Record::names).collect(),
            HistoryLine::Reminder(reminder) => vec![reminder.key.clone()],
        }
    }
}
