//! What people wrote on a review sheet.

use crate::error::Error;
use crate::term::{Field, Identity, Term, digest, hexadecimal, key};

#[derive(Default)]
pub(crate) struct Review {
    pub marks: Vec<Mark>,
    pub definitions: Vec<TypedDefinition>,
    /// The headers of the columns that reviewers added.
    pub own_columns: Vec<String>,
    /// The rows that have comments and no decision, each with its line and its source term.
    pub undecided: Vec<(u64, String, Vec<Field>)>,
}

/// One row that has a decision or a correction.
#[derive(Clone)]
pub(crate) struct Mark {
    pub line: u64,
    pub source: Term,
    pub suggestion: Option<Term>,
    pub ruling: Ruling,
    pub correction: Option<Term>,
    /// The correction stands under `decision`, where it may as well be a remark.
    pub is_in_doubt: bool,
    /// The concept whose gap the row is for.
    pub concept: Option<Identity>,
    pub comments: Vec<Field>,
    /// The index's latest change when the row was written, if the row says.
    pub as_of: Option<u64>,
}

/// A definition on a row, unless it is known to be the one that the sheet was written with.
pub(crate) struct TypedDefinition {
    pub line: u64,
    pub term: Term,
    pub is_of_target: bool,
    /// The row's other term, which tells homonyms apart.
    pub partner: Option<Term>,
    pub concept: Option<Identity>,
    pub text: String,
    pub as_of: Option<u64>,
    /// The [mark](TypedDefinition::mark) of what the cell held at first, if the row says.
    pub shown: Option<String>,
}

impl TypedDefinition {
    /// A short hash of a cell's start, which a spreadsheet's changes to spacing leave alone. A
    /// workbook cuts off the end of a very long cell.
    pub fn mark(text: &str) -> String {
        let start: String = text.chars().take(16_000).collect();
        hexadecimal(&digest(key::canonical(&start))[..3])
    }
}

/// What a row's key says of the index that the sheet was written from.
pub(crate) struct RowKey {
    pub as_of: u64,
    /// The marks of the source's definition and of the target's.
    pub shown: [String; 2],
}

impl RowKey {
    /// The letter keeps a spreadsheet from taking the key for a number or a date.
    pub fn write(as_of: u64, definitions: [Option<&str>; 2]) -> String {
        let [source, target] =
            definitions.map(|own| TypedDefinition::mark(own.unwrap_or_default()));
        format!("c{as_of}-{source}-{target}")
    }

    pub fn read(cell: &str) -> Option<RowKey> {
        let cell = cell.to_lowercase();
        let [as_of, source, target] = Vec::from_iter(cell.strip_prefix('c')?.split('-'))[..] else {
            return None;
        };
        Some(RowKey { as_of: as_of.parse().ok()?, shown: [source, target].map(str::to_owned) })
    }
}

/// What a row says of its suggestion.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Ruling {
    Accept,
    Reject,
    Forbid,
    Withdraw,
}

impl Mark {
    pub fn unclear(decision: &str) -> Error {
        Error::invalid(format!(
            "the decision {decision:?} is unclear; write accept, reject, forbid or withdraw, or put a term under correction"
        ))
    }
}
