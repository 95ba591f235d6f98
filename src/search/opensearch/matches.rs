//! The settings of the `multi_match` for an alternative, a phrase or some words.

use serde_json::{Value, json};

use super::leaves::is_one_word;
use crate::search::expansion::{Alternative, Basis, SLOP};

/// The settings of a `multi_match` for an alternative.
pub(super) fn alternative(alternative: &Alternative, fields: &[&str]) -> Value {
    let mut query = phrase(&alternative.text, fields);
    if alternative.basis == Basis::WordByWord {
        // Swapping two words costs two more.
        query["slop"] = (SLOP + 2).into();
    }
    query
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
