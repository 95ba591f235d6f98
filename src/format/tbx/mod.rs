//! TermBase eXchange, versions 2 and 3 (ISO 30042).
//!
//! What TBX has no place for goes into attributes of the namespace `urn:termbridge`.

mod read;
mod write;

pub(super) use read::{fields, read};
pub(super) use write::{grouped, write_2, write_3};

use crate::term::Role;

const STATUS: &str = "administrativeStatus";
/// The kind of back matter that holds rejected pairs. As entries, other tools would offer them.
const REJECTED: &str = "rejectedPairs";
/// Stands for the element of a term's id, which is an attribute.
const ATTRIBUTE: &str = "@";

#[derive(Clone, Copy, PartialEq)]
pub(in crate::format) enum Level {
    /// Or a language.
    Concept,
    Term,
    Detail,
}

/// The element that holds a data category, unless its field says otherwise.
fn usual_element(name: &str, level: Level) -> &'static str {
    match name {
        "note" => "note",
        "date" if level == Level::Detail => "date",
        "transactionType" => "transac",
        "responsibility" => "transacNote",
        "source" | "customerSubset" | "projectSubset" => "admin",
        "crossReference" => "ref",
        "externalCrossReference" | "xGraphic" => "xref",
        _ if level == Level::Term
            && matches!(Role::of_name(name), None | Some(Role::PartOfSpeech)) =>
        {
            "termNote"
        }
        _ => "descrip",
    }
}
