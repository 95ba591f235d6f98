//! Language tags, and which of them answer for which.

use std::fmt;
use std::str::FromStr;

use icu_locale::subtags::Script;
use icu_locale::{LanguageIdentifier, Locale, LocaleCanonicalizer, LocaleExpander};
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

/// A BCP 47 language tag, in its canonical spelling.
///
/// ```
/// let lang: termbridge::Lang = "EN_us".parse()?;
/// assert_eq!((lang.as_str(), lang.language()), ("en-US", "en"));
/// # Ok::<(), termbridge::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(try_from = "String")]
pub struct Lang(Box<str>);

impl Lang {
    /// The whole tag.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The tag without its script, region or variant.
    pub fn language(&self) -> &str {
        self.0.split('-').next().unwrap_or_default()
    }

    /// The tag that all variants of this language share.
    pub(crate) fn base(&self) -> Lang {
        Lang(self.language().into())
    }

    /// Whether a term stored under `stored` serves someone who asks for this tag: the language
    /// is the same, and the two disagree on nothing that both state.
    pub(crate) fn accepts(&self, stored: &Lang) -> bool {
        if self == stored {
            return true;
        }
        if self.language() != stored.language() {
            return false;
        }
        let (asked, stored) = (self.identifier(), stored.identifier());
        agree(script(&asked), script(&stored))
            && agree(asked.region, stored.region)
            && agree(asked.variants.first(), stored.variants.first())
    }

    fn identifier(&self) -> LanguageIdentifier {
        Locale::try_from_str(&self.0).map_or(LanguageIdentifier::UNKNOWN, |locale| locale.id)
    }
}

fn agree<T: PartialEq>(a: Option<T>, b: Option<T>) -> bool {
    a.zip(b).is_none_or(|(a, b)| a == b)
}

/// A region implies a script: `zh-TW` is written in `Hant`.
fn script(tag: &LanguageIdentifier) -> Option<Script> {
    let mut tag = tag.clone();
    if tag.region.is_some() {
        LocaleExpander::new_common().maximize(&mut tag);
    }
    tag.script
}

impl FromStr for Lang {
    type Err = Error;

    fn from_str(tag: &str) -> Result<Lang> {
        let Ok(mut locale) = Locale::try_from_str(&tag.trim().replace('_', "-")) else {
            let message =
                format!("{tag:?} is not a language tag; write one such as en, fr or pt-BR");
            return Err(Error::invalid(message));
        };
        LocaleCanonicalizer::new_common().canonicalize(&mut locale);
        Ok(Lang(locale.to_string().into()))
    }
}

impl TryFrom<String> for Lang {
    type Error = Error;

    fn try_from(tag: String) -> Result<Lang> {
        tag.parse()
    }
}

impl AsRef<str> for Lang {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Lang {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

impl fmt::Debug for Lang {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.0, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lang(tag: &str) -> Lang {
        tag.parse().unwrap()
    }

    #[test]
    fn tags_take_one_spelling() {
        for (given, canonical) in
            [("EN_us", "en-US"), (" zh_hant", "zh-Hant"), ("fra", "fr"), ("iw", "he")]
        {
            assert_eq!(lang(given).as_str(), canonical);
        }
        for wrong in ["", "e", "en--US", "../en", "français"] {
            assert!(wrong.parse::<Lang>().is_err(), "{wrong}");
        }
    }

    #[test]
    fn variants_serve_unless_they_disagree() {
        for (asked, stored, serves) in [
            ("en", "en-US", true),
            ("en-US", "en", true),
            ("pt-BR", "pt-PT", false),
            ("zh", "zh-Hant", true),
            ("zh-Hans", "zh-Hant", false),
            ("zh-Hans", "zh-CN", true),
            ("zh-Hans", "zh-TW", false),
            ("de", "nl", false),
        ] {
            assert_eq!(lang(asked).accepts(&lang(stored)), serves, "{asked} {stored}");
        }
    }
}
