//! Languages as people write them in headers: `EN`, `en_GB`, `English`, `Français (Canada)`.

use std::collections::HashMap;
use std::sync::LazyLock;

use icu_locale::names::{
    DisplayNamesPreferences, LanguageIdentifierDisplayName, RegionDisplayName,
};
use icu_locale::subtags::Region;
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

/// The names that CLDR has in every language with a two-letter code. Where languages give one name
/// to different things, most of them win. A short name in Latin letters is too likely another word.
fn in_every_language<T: Copy + Ord>(
    things: &[T],
    name: impl Fn(DisplayNamesPreferences, T) -> Option<String>,
) -> HashMap<String, T> {
    let mut named = Vec::new();
    let locales = isolang::languages().filter_map(|language| language.to_639_1());
    for code in locales.chain(["zh-Hant", "sr-Latn", "pt-PT"]) {
        let Ok(locale) = code.parse::<LanguageIdentifier>() else { continue };
        let shortest = if frostem::Stemmer::try_from_name(code).is_ok() { 4 } else { 6 };
        let names = things
            .iter()
            .filter_map(|&thing| Some((name_key(&name((&locale).into(), thing)?), thing)));
        named.extend(names.filter(|(name, _)| !name.is_ascii() || name.len() >= shortest));
    }
    named.sort_unstable();
    let mut votes: Vec<_> = named.chunk_by(|a, b| a == b).collect();
    votes.sort_by_key(|same| same.len());
    votes.into_iter().map(|same| same[0].clone()).collect()
}

/// Each language under its name in every other. Some variants have names of their own, such as
/// `简体中文`.
static BY_FOREIGN_NAME: LazyLock<HashMap<String, &str>> = LazyLock::new(|| {
    let variants = ["zh-Hans", "zh-Hant", "en-GB", "en-US", "es-419", "fr-CA", "pt-BR", "pt-PT"];
    let tags = isolang::languages().filter_map(|language| language.to_639_1()).chain(variants);
    let mut names = in_every_language(&Vec::from_iter(tags), |locale, tag| {
        let tag = tag.parse().ok()?;
        let name = LanguageIdentifierDisplayName::try_new_heavy(locale, tag, Default::default());
        Some(name.ok()?.as_borrowed().to_string())
    });
    names.extend([("farsi", "fa"), ("mandarin", "zh")].map(|(name, tag)| (name.to_owned(), tag)));
    names
});

static REGIONS: LazyLock<HashMap<String, Region>> = LazyLock::new(|| {
    let codes =
        ('A'..='Z').flat_map(|a| ('A'..='Z').filter_map(move |b| format!("{a}{b}").parse().ok()));
    let name =
        |locale, region| Some(RegionDisplayName::try_new_light(locale, region).ok()?.to_string());
    let english = (&icu_locale::langid!("en")).into();
    let known: Vec<Region> = codes.filter(|&region| name(english, region).is_some()).collect();
    in_every_language(&known, name)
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

/// Reads a name with a word before it, such as `Simplified Chinese` or `US English`.
fn from_phrase(text: &str) -> Option<Lang> {
    let (detail, name) = text.rsplit_once(' ')?;
    if detail.len() <= 2 && !["US", "UK"].contains(&detail) {
        return None;
    }
    from_tag(&format!("{}-{}", from_name(name)?, subtag(detail)?))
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
        "simplified" | "simplifie" | "vereinfacht" | "简体" | "簡体字" => "Hans",
        "traditional" | "traditionnel" | "traditionell" | "繁體" | "繁体字" => "Hant",
        "uk" | "british" => "GB",
        "usa" | "american" => "US",
        "brazilian" => "BR",
        "latin america" => "419",
        code if code.len() == 2 => detail,
        name => REGIONS.get(name)?.as_str(),
    })
}

/// The language that the whole text names, by no code.
pub(crate) fn from_name(name: &str) -> Option<Lang> {
    let name = name_key(name);
    BY_NAME.get(&name).or_else(|| BY_FOREIGN_NAME.get(&name))?.parse().ok()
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
            ("Allemand", Some("de")),
            ("简体中文", Some("zh-Hans")),
            ("Spanish (Latin America)", Some("es-419")),
            ("Angol", Some("en")),
            ("영어", Some("en")),
            ("английский", Some("en")),
            ("Anglais (États-Unis)", Some("en-US")),
            ("Portuguese (Brazil)", Some("pt-BR")),
            ("pos", None),
            ("def", None),
            ("url", None),
            ("en-note", None),
            ("en_status", None),
            ("English (definition)", None),
        ] {
            assert_eq!(super::parse(text).as_ref().map(|lang| lang.as_str()), expected, "{text}");
        }
        let headers = "Date Datum Type Genre Gender Genus Author Autor Page Link Tags Category Client Project \
            Quelle Fuente Sigle Usage Image Plural Forme Code Class Level Area Tema Campo Owner Name Value Label";
        headers.split(' ').for_each(|header| assert_eq!(super::parse(header), None, "{header}"));
    }
}
