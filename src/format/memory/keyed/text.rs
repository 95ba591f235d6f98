//! A message with its key.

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

/// The key of the plural form that every language has: `files_other` for `files_few`.
pub(crate) fn general_form(key: &str) -> Option<String> {
    let start = key.rfind(['_', '.'])? + 1;
    let is_form = ["zero", "one", "two", "few", "many"].contains(&&key[start..]);
    is_form.then(|| format!("{}other", &key[..start]))
}
