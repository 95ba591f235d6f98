//! The settings of the `multi_match` for an alternative, a phrase or some words.

use serde_json::{Value, json};

use super::leaves::is_one_word;
use crate::search::expansion::{Alternative, Basis};
use crate::search::scoring::SLOP;

/// The settings of a `multi_match` for an alternative.
pub(super) fn alternative(alternative: &Alternative, fields: &[&str]) -> Value {
    let mut query = phrase(&alternative.text, fields);
    if alternative.basis == Basis::WordByWord {
        // Swapping two words costs two more.
        query["slop"] = (SLOP + 2).into();
    }
    query
}

/// A clause for an alternative that matches only if the analyser keeps its first word. One that
/// drops `ohne` would take `ohne Kapuze` for `Kapuze`.
pub(super) fn whole(one: &Alternative, fields: &[&str]) -> Value {
    let all = json!({"multi_match": alternative(one, fields)});
    let Some((first, _)) = one.text.split_once(' ') else { return all };
    json!({"bool": {"filter": [{"multi_match": words(first, fields)}, all]}})
}

pub(super) fn phrase(text: &str, fields: &[&str]) -> Value {
    let mut query = words(text, fields);
    if !is_one_word(text) {
        query["type"] = "phrase".into();
        // A field with no positions then has no match, where it would fail the request.
        query["lenient"] = true.into();
    }
    query
}

/// Matches any of the text's words.
pub(super) fn words(text: &str, fields: &[&str]) -> Value {
    if fields.is_empty() {
        json!({"query": text})
    } else {
        json!({"query": text, "fields": fields})
    }
}
