//! Parsers of the values of flags.

use std::path::PathBuf;

use termbridge::{Lang, Status};

pub fn assignment(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.rsplit_once('=').ok_or("write a name, = and its meaning")?;
    Ok((name.to_owned(), value.to_owned()))
}

pub fn status(text: &str) -> Result<(String, Status), String> {
    let (value, status) = assignment(text)?;
    Ok((value, status.parse().map_err(|error| format!("{error}"))?))
}

pub fn language_and_file(text: &str) -> Result<(Lang, PathBuf), String> {
    let (lang, file) =
        text.split_once('=').ok_or("write a language, = and a file, as in fr=terms.txt")?;
    Ok((lang.parse().map_err(|error| format!("{error}"))?, file.into()))
}

/// Parses two languages, as in `en-fr`. Tags have hyphens too, so `en-US-pt-BR` is cut before its
/// second language.
pub fn language_pair(text: &str) -> Result<(Lang, Lang), String> {
    let cuts = || text.match_indices(['-', ':']).map(|(at, _)| (&text[..at], &text[at + 1..]));
    let starts_a_language = |rest: &str| {
        let first = rest.split(['-', '_']).next().unwrap_or_default();
        first.len() <= 3 && first.bytes().all(|byte| byte.is_ascii_lowercase())
    };
    let cut = text
        .split_once(':')
        .or_else(|| cuts().find(|(_, rest)| starts_a_language(rest)))
        .or_else(|| cuts().next());
    cut.and_then(|(a, b)| a.parse().ok().zip(b.parse().ok()))
        .ok_or_else(|| "write two languages, as in en-fr".to_owned())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_pair_is_cut_between_its_languages() {
        for (text, a, b) in [
            ("en-fr", "en", "fr"),
            ("EN-FR", "en", "fr"),
            ("en-US-zh-Hans", "en-US", "zh-Hans"),
            ("en-gb:de", "en-GB", "de"),
        ] {
            assert_eq!(super::language_pair(text), Ok((a.parse().unwrap(), b.parse().unwrap())));
        }
        assert!(super::language_pair("en").is_err());
    }
}
