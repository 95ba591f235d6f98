//! TBX's data categories, and the elements that hold them.

use crate::term::Role;

pub(super) const STATUS: &str = "administrativeStatus";
/// Weblate's category, whose value `No` says that a term is not translated.
pub(super) const TRANSLATION_NEEDED: &str = "Translation needed";
/// The kind of back matter that holds rejected pairs. As entries, other tools would offer them.
pub(super) const REJECTED: &str = "rejectedPairs";
/// The kind of back matter that holds accepted pairs, which are in their entries too.
pub(super) const ACCEPTED: &str = "acceptedPairs";

#[derive(Clone, Copy, PartialEq)]
pub(in crate::format) enum Level {
    /// A concept, or one of its languages.
    Concept,
    Term,
    Detail,
}

/// The element that holds a data category, unless its field says otherwise.
pub(super) fn usual_element(name: &str, level: Level) -> &'static str {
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
