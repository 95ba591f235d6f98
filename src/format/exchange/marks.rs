//! What people wrote on a review sheet.

use crate::error::Error;
use crate::term::{Field, Identity, Term};

#[derive(Default)]
pub(crate) struct Review {
    pub marks: Vec<Mark>,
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
