//! The many ways in which termbases say whether a term should be used.

use crate::term::key::bare;
use crate::term::{Concept, Field, Status};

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
        | "aeviter" | "verboten" | "prohibido" | "rejected" | "rejete" | "abgelehnt"
        | "rechazado" | "avoid" => Status::Forbidden,
        _ => return None,
    })
}

/// Applies the flags that Weblate gives an entry of its glossaries.
/// The language of the concept's first term is the source.
pub(crate) fn apply_weblate_flags<'a>(
    concept: &mut Concept,
    flags: impl IntoIterator<Item = &'a str>,
) {
    let source = concept.terms.first().map(|term| term.lang().clone());
    for flag in flags.into_iter().flat_map(|flags| flags.split(',')).map(str::trim) {
        match flag {
            "forbidden" => {
                let targets =
                    concept.terms.iter_mut().filter(|term| Some(term.lang()) != source.as_ref());
                targets.for_each(|term| term.set_status(Some(Status::Forbidden)));
            }
            "read-only" => concept.fields.push(Field::new("translatable", "no")),
            _ => {}
        }
    }
}

/// TBX's name for a status. TBX has no forbidden terms, so those are written as deprecated.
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
