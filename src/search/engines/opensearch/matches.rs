//! The settings of the `multi_match` for an alternative, a phrase or some words.

use serde_json::{Value, json};

use crate::search::engines::boosts::loose_slop;
use crate::search::expansion::{Alternative, Basis};

/// The settings of a `multi_match` for an alternative.
pub(super) fn alternative(alternative: &Alternative, fields: &[&str]) -> Value {
    let mut query = phrase(&alternative.text, fields);
    if alternative.basis == Basis::WordByWord {
        query["slop"] = loose_slop(&alternative.text).into();
    }
    query
}

/// A clause for an alternative that matches only if the analyser keeps its first word. One that
/// drops `ohne` would take `ohne Kapuze` for `Kapuze`.
pub(super) fn whole(one: &Alternative, fields: &[&str]) -> Value {
    let all = json!({"multi_match": alternative(one, fields)});
    let Some((first, _)) = one.text.split_once(' ') else { return all };
    json!({"bool": {"filter": [{"multi_match": phrase(first, fields)}, all]}})
}

/// Even one word is a phrase, since a field of n-grams would else match any one of its n-grams.
pub(super) fn phrase(text: &str, fields: &[&str]) -> Value {
    let mut query = words(text, fields);
    query["type"] = "phrase".into();
    query
}

/// Matches any of the text's words.
pub(super) fn words(text: &str, fields: &[&str]) -> Value {
    // A numeric field, or one with no positions, then has no match, where it would fail the request.
    let mut query = json!({"query": text, "lenient": true});
    if !fields.is_empty() {
        query["fields"] = fields.into();
    }
    query
}
