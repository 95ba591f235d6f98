//! The many ways in which termbases say whether a term should be used.

use crate::term::Status;
use crate::term::key::bare;

/// The status that a value usually stands for.
pub(crate) fn usual(value: &str) -> Option<Status> {
    let word = bare(value);
    let word = word.strip_suffix("admnsts").unwrap_or(&word);
    Some(match word.strip_suffix("term").unwrap_or(word) {
        "preferred" | "recommended" | "standardized" | "standardised" | "prefere"
        | "privilegie" | "recommande" | "bevorzugt" | "preferido" => Status::Preferred,
        "admitted" | "allowed" | "permitted" | "legal" | "regulated" | "admis" | "erlaubt"
        | "zulassig" | "admitido" => Status::Admitted,
        "deprecated" | "superseded" | "obsolete" | "outdated" | "desuet" | "veraltet"
        | "obsoleto" => Status::Deprecated,
        "forbidden" | "prohibited" | "banned" | "donotuse" | "notrecommended" | "interdit"
        | "aeviter" | "verboten" | "prohibido" => Status::Forbidden,
        _ => return None,
    })
}

/// TBX has no forbidden terms. Its deprecated ones are those that are not recommended.
pub(crate) fn in_tbx(status: Status) -> &'static str {
    match status {
        Status::Preferred => "preferredTerm-admn-sts",
        Status::Admitted => "admittedTerm-admn-sts",
        Status::Deprecated | Status::Forbidden => "deprecatedTerm-admn-sts",
    }
}

/// Whether the status says all that the value does.
pub(crate) fn is_spelt_by(status: Status, value: &str) -> bool {
    value.eq_ignore_ascii_case(status.as_str())
        || status != Status::Forbidden && value == in_tbx(status)
}
