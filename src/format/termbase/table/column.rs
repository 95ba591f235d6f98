//! What a column holds.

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
    Status {
        of: usize,
    },
    Field {
        lang: Option<ColumnLanguage>,
        role: Option<Role>,
    },
    Nothing,
}

#[derive(Clone, Debug)]
pub(super) struct Column {
    pub name: String,
    pub holds: Holds,
}
