//! Addresses, and the names of files, options and variables.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use rustc_hash::FxHashSet;

static NAME: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?x)
          [[:alpha:]]+ :// [[:graph:]--["'<>\[\]|]]*
        | [[:word:].+-]+ @ [[:word:]-]+ \. [[:word:].-]*[[:alnum:]]
        | -- [[:alpha:]] [[:word:]=-]*
        | [[:alnum:]] [[:word:]./\\=-]* [_./\\=] [[:alnum:]]+"#;
    Regex::new(pattern).expect("every test of messages compiles it")
});

/// Both texts, with an ellipsis for each address and for each name that the other has too.
pub(super) fn removed(pair: [&str; 2]) -> [Cow<'_, str>; 2] {
    let names = pair.map(|text| FxHashSet::from_iter(NAME.find_iter(text).map(|own| own.as_str())));
    [0, 1].map(|side| {
        // A text that is read alone is given as both sides, and has no translator to copy from it.
        let is_copied = |name: &str| pair[0] != pair[1] && names[1 - side].contains(name);
        let is_code = |name: &str| is_copied(name) || is_address(name);
        if !names[side].iter().any(|name| is_code(name)) {
            return Cow::Borrowed(pair[side]);
        }
        NAME.replace_all(pair[side], |name: &Captures<'_>| {
            if is_code(&name[0]) { "…" } else { &name[0] }.to_owned()
        })
    })
}

/// Takes `table.column.width` too, though not `U.S.A.` or `then...and`.
fn is_address(name: &str) -> bool {
    name.contains("://")
        || name.contains('@')
        || !name.contains('\\') && name.split('.').filter(|part| part.len() > 2).count() > 2
}

/// Whether a text looks like what a program looks a message up by: `admin.user.title`,
/// `SAVE_BUTTON` or `saveButton`.
#[cfg(feature = "formats")]
pub(crate) fn is_key(text: &str) -> bool {
    if !text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._:-".contains(&byte)) {
        return false;
    }
    let parts = Vec::from_iter(text.split(['.', '_', ':']));
    let is_titled =
        |text: &str| text.starts_with(char::is_uppercase) && text.contains(char::is_lowercase);
    match parts[..] {
        [word] => !is_titled(word) && word.len() > 7 && crate::term::key::is_camel_case(word),
        // `Pre_view` has the mark of a shortcut key.
        [a, b] => a.len() > 1 && b.len() > 1 && (text.contains('.') || !is_titled(a)),
        _ => parts.iter().all(|part| !part.is_empty()),
    }
}
