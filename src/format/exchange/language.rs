//! Languages as people write them in headers: `EN`, `en_GB`, `English`, `Français (Canada)`.

use std::collections::HashMap;
use std::sync::LazyLock;

use icu_locale::{LanguageIdentifier, LocaleExpander};

use crate::error::{Error, Result};
use crate::term::{Lang, key};

/// Each language with a two-letter code, under its English name and its own.
static BY_NAME: LazyLock<HashMap<String, &'static str>> = LazyLock::new(|| {
    let coded = isolang::languages().filter_map(|language| Some((language, language.to_639_1()?)));
    let named = coded.flat_map(|(language, code)| {
        let names = [language.to_name(), language.to_autonym().unwrap_or_default()];
        names.into_iter().flat_map(|names| names.split(',')).map(move |name| {
            let name = name.split('(').next().unwrap_or_default();
            (name_key(name.trim_start_matches("Modern ").trim_end_matches(" язык")), code)
        })
    });
    named.filter(|(name, _)| !name.is_empty()).collect()
});

fn name_key(name: &str) -> String {
    key::unaccented(&key::canonical(name).to_lowercase())
}

/// The language that the whole text names.
pub(crate) fn parse(text: &str) -> Option<Lang> {
    let text = text.trim();
    let Some((name, detail)) =
        text.strip_suffix([')', ']']).and_then(|text| text.rsplit_once(['(', '[']))
    else {
        return from_tag(text).or_else(|| from_name(text)).or_else(|| from_phrase(text));
    };
    let (lang, detail) = (from_name(name).or_else(|| from_tag(name))?, detail.trim());
    match from_tag(detail) {
        Some(tag) if tag.language() == lang.language() => Some(tag),
        _ => from_tag(&format!("{lang}-{}", subtag(detail)?)),
    }
}

/// `Simplified Chinese`, `US English`.
fn from_phrase(text: &str) -> Option<Lang> {
    let (detail, name) = text.rsplit_once(' ')?;
    let subtag = subtag(detail).filter(|_| detail.len() > 2 || ["US", "UK"].contains(&detail))?;
    from_tag(&format!("{}-{subtag}", from_name(name)?))
}

/// The value of an attribute or a cell that can only be a language, so that any tag will do.
pub(crate) fn stated(text: &str) -> Result<Lang> {
    let tag = text.trim().split(['.', '@']).next().unwrap_or_default();
    match tag.parse::<Lang>() {
        Ok(lang) if lang.language().len() <= 3 => Ok(lang),
        _ => parse(text).ok_or_else(|| {
            Error::invalid(format!(
                "{text:?} is not a language; write a tag such as en, fr or pt-BR"
            ))
        }),
    }
}

fn subtag(detail: &str) -> Option<&str> {
    Some(match name_key(detail).as_str() {
        "simplified" => "Hans",
        "traditional" => "Hant",
        "uk" | "united kingdom" => "GB",
        "united states" | "usa" => "US",
        "brazil" | "brasil" | "brazilian" => "BR",
        "portugal" => "PT",
        "france" => "FR",
        "canada" => "CA",
        "spain" | "espana" => "ES",
        "mexico" => "MX",
        "germany" | "deutschland" => "DE",
        code if code.len() == 2 => detail,
        _ => return None,
    })
}

fn from_name(name: &str) -> Option<Lang> {
    BY_NAME.get(&name_key(name))?.parse().ok()
}

/// Most short words are well-formed tags, so this takes only those of languages in wide use.
fn from_tag(tag: &str) -> Option<Lang> {
    let lang: Lang = tag.parse().ok()?;
    let mut identifier: LanguageIdentifier = lang.as_str().parse().ok()?;
    let is_script = |script: icu_locale::subtags::Script| {
        icu_properties::PropertyParser::<icu_properties::props::Script>::new()
            .get_strict(script.as_str())
            .is_some()
            || ["Hans", "Hant"].contains(&script.as_str())
    };
    if !identifier.script.is_none_or(is_script)
        || !identifier.variants.is_empty()
        || identifier.language.is_unknown()
    {
        return None;
    }
    (identifier.script, identifier.region) = (None, None);
    LocaleExpander::new_common().maximize(&mut identifier);
    (identifier.script.is_some() || isolang::Language::from_639_1(lang.language()).is_some())
        .then_some(lang)
}

#[cfg(test)]
mod tests {
    #[test]
    fn languages_are_told_from_other_words() {
        for (text, expected) in [
            ("EN", Some("en")),
            (" en_gb ", Some("en-GB")),
            ("English", Some("en")),
            ("FRANÇAIS", Some("fr")),
            ("Francais", Some("fr")),
            ("Deutsch", Some("de")),
            ("Español", Some("es")),
            ("Русский", Some("ru")),
            ("中文", Some("zh")),
            ("Greek", Some("el")),
            ("English (US)", Some("en-US")),
            ("French (fr-CA)", Some("fr-CA")),
            ("Chinese (Simplified)", Some("zh-Hans")),
            ("Simplified Chinese", Some("zh-Hans")),
            ("deu", Some("de")),
            ("pos", None),
            ("def", None),
            ("url", None),
            ("en-note", None),
            ("en_status", None),
            ("English (definition)", None),
        ] {
            assert_eq!(super::parse(text).as_ref().map(|lang| lang.as_str()), expected, "{text}");
        }
    }
}
