//! What a column holds.

use crate::remedy::Remedy;
use crate::term::{Lang, Role};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum ColumnLanguage {
    Fixed(Lang),
    InColumn(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Holds {
    Term(ColumnLanguage),
    Id,
    Termbase,
    /// The status of the term in another column.
    Status(usize),
    Field(Option<ColumnLanguage>, Option<Role>),
    Nothing,
}

#[derive(Clone, Debug)]
pub(super) struct Column {
    pub name: String,
    pub holds: Holds,
}

/// The remedy of saying that the column with this header has this meaning.
pub(super) fn naming(header: &str, meaning: &str) -> Remedy {
    Remedy::Column { header: header.to_owned(), meaning: meaning.to_owned() }
}
