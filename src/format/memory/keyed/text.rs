//! A message with its key.

use rustc_hash::FxHashMap;

use crate::term::Lang;

/// Weblate's flags for a message whose terms are not to be checked.
const WAIVERS: [&str; 2] = ["ignore-check-glossary", "ignore-all-checks"];

#[derive(Default)]
pub(crate) struct KeyedFile {
    /// The language that the file itself states.
    pub lang: Option<Lang>,
    pub texts: Vec<KeyedText>,
}

pub(crate) struct KeyedText {
    pub key: String,
    pub text: String,
    pub line: u64,
    pub is_waived: bool,
}

/// Whether a message's flags, comment or note say that its terms are not to be checked.
pub(crate) fn waives(remark: &str) -> bool {
    WAIVERS.iter().any(|flag| remark.contains(flag))
}

/// The source of a translation's key. A plural form that the source lacks gets its general form.
pub(crate) fn source_of<T: Copy>(key: &str, sources: &FxHashMap<&str, T>) -> Option<T> {
    sources.get(key).or_else(|| sources.get(&*general_form(key)?)).copied()
}

/// The key of the plural form that every language has: `files_other` for `files_few`.
fn general_form(key: &str) -> Option<String> {
    let start = key.rfind(['_', '.'])? + 1;
    let is_form = ["zero", "one", "two", "few", "many"].contains(&&key[start..]);
    is_form.then(|| format!("{}other", &key[..start]))
}
