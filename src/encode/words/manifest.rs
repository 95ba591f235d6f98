//! The `termbridge.json` of a model that is built on word tables.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::term::Lang;

/// A `termbridge.json` that has `words`. File names are relative to the folder.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct WordManifest {
    pub format: u32,
    pub name: String,
    pub fingerprint: String,
    pub dimensions: usize,
    pub words: BTreeMap<Lang, WordFiles>,
    pub skip_stop_words: bool,
    /// The trained graph. Without one, a phrase is the sum of its words.
    pub graph: Option<String>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct WordFiles {
    pub vectors: String,
    pub lemmas: Option<String>,
    pub subwords: Option<String>,
    /// The language that the dictionary leads to, and its file.
    pub dictionary: Option<(Lang, String)>,
}
