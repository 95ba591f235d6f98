//! The language that a path names, as in `locales/de/app.json`, `app_pt_BR.arb` or `values-de-rAT/`.

use std::path::Path;

use crate::format::exchange::language;
use crate::term::Lang;

/// The file's name and the folders just above it.
const NEAREST: usize = 3;

/// Many words are also the codes of languages, so the tag is sought where the path differs from
/// `other`, which is that of the same messages in another language.
pub(crate) fn language_in_path(path: &Path, other: &Path) -> Option<Lang> {
    let [own, other] = [path, other].map(names);
    let other = other.iter().map(Vec::as_slice).chain(std::iter::repeat(&[][..]));
    own.iter().zip(other).find_map(|(own, other)| {
        let first = own.iter().zip(other).take_while(|(a, b)| a == b).count();
        // `pt_BR` and `pt_PT` differ only after their language.
        let is_subtag = own.get(first)?.starts_with(char::is_uppercase);
        let starts = first.checked_sub(1).filter(|_| is_subtag).into_iter().chain(first..own.len());
        let mut tags =
            starts.flat_map(|start| (1..=3).rev().map(move |parts| start..start + parts));
        tags.find_map(|tag| language::parse(&own.get(tag)?.join("-")))
    })
}

/// The parts of each name, from the file's own outward.
fn names(path: &Path) -> Vec<Vec<String>> {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned()).with_extension("");
    let parts = |name: &std::ffi::OsStr| {
        // Android writes `de-rAT` and `b+sr+Latn`.
        let name = name.to_string_lossy().replace("b+", "");
        let is_region = |rest: &&str| rest.len() == 2 && !rest.contains(char::is_lowercase);
        let parts = name.split(['_', '-', '.', '+']);
        parts
            .map(|part| part.strip_prefix('r').filter(is_region).unwrap_or(part).to_owned())
            .collect()
    };
    path.iter().rev().take(NEAREST).map(parts).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_language_is_where_two_paths_differ() {
        for (path, other, expected) in [
            ("/i18n/de.json", "/i18n/en.json", Some("de")),
            ("/locales/pt-BR/it.json", "/locales/en/it.json", Some("pt-BR")),
            ("/a/app_pt_BR.arb", "/a/app_pt_PT.arb", Some("pt-BR")),
            ("/a/nav_de.properties", "/a/nav.properties", Some("de")),
            ("/a/nav.properties", "/a/nav_de.properties", None),
            ("/res/values-de-rAT/strings.xml", "/res/values/strings.xml", Some("de-AT")),
            ("/res/values-b+sr+Latn/strings.xml", "/res/values/strings.xml", Some("sr-Latn")),
            ("/res/values/strings.xml", "/res/values-de/strings.xml", None),
            ("/a/messages.zh-Hant.json", "/a/messages.json", Some("zh-Hant")),
            ("/a/German.json", "/a/English.json", Some("de")),
            ("/a/translated.json", "/a/source.json", None),
        ] {
            let found = super::language_in_path(path.as_ref(), other.as_ref());
            assert_eq!(found.as_ref().map(|lang| lang.as_str()), expected, "{path}");
        }
    }
}
