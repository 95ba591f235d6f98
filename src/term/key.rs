//! Match keys: ever looser spellings under which two texts count as one term.

use frostem::Stemmer;
use icu_casemap::CaseMapper;
use icu_normalizer::{
    ComposingNormalizerBorrowed as Composer, DecomposingNormalizerBorrowed as Decomposer,
};
use icu_properties::props::{
    Dash, DefaultIgnorableCodePoint, GeneralCategory, GeneralCategoryGroup, Script,
};
use icu_properties::{CodePointMapData, CodePointSetData};
use serde::Serialize;

use super::lang::Lang;

/// How near a query is to the stored term that it matched, nearest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Closeness {
    /// The same term. Only Unicode form, spacing or the shape of an apostrophe may differ.
    Exact,
    /// Letter case or width differs.
    Case,
    /// Accents, ligatures or hyphens differ.
    Spelling,
    /// The ending of a word differs.
    Inflection,
    /// One letter is wrong, missing, added or swapped with the next.
    Typo,
}

fn is_invisible(c: char) -> bool {
    !c.is_ascii() && CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(c)
}

/// Whether the character belongs to the one before it, as an accent or a soft hyphen does.
pub(crate) fn is_attached(c: char) -> bool {
    !c.is_ascii()
        && (is_invisible(c)
            || GeneralCategoryGroup::Mark
                .contains(CodePointMapData::<GeneralCategory>::new().get(c)))
}

pub(crate) fn is_dash(text: &str) -> bool {
    text.chars().all(|c| CodePointSetData::new::<Dash>().contains(c))
}

pub(crate) fn is_blank(text: &str) -> bool {
    text.chars().all(|c| c.is_whitespace() || is_invisible(c))
}

/// The text without the differences that a reader cannot see or does not mean.
pub(crate) fn canonical(text: &str) -> String {
    let visible = text.chars().filter(|&c| !is_invisible(c)).map(|c| match c {
        '’' | '‘' | 'ʼ' => '\'',
        '\u{2010}' | '\u{2011}' => '-',
        _ => c,
    });
    single_spaced(&Composer::new_nfc().normalize(&visible.collect::<String>()))
}

fn single_spaced(text: &str) -> String {
    let mut spaced = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        if !spaced.is_empty() {
            spaced.push(' ');
        }
        spaced.push_str(word);
    }
    spaced
}

/// The canonical text without case or width, by the rules of its language.
pub(crate) fn folded(text: &str, lang: &Lang) -> String {
    let turkic = matches!(lang.language(), "tr" | "az");
    if text.is_ascii() && !turkic {
        return single_spaced(text).to_ascii_lowercase();
    }
    let (nfkc, cases, text) = (Composer::new_nfkc(), CaseMapper::new(), canonical(text));
    let narrow = nfkc.normalize(&text);
    let caseless =
        if turkic { cases.fold_turkic_string(&narrow) } else { cases.fold_string(&narrow) };
    nfkc.normalize(&caseless).into_owned()
}

/// Drops the marks that writers often leave out. Marks that are letters, as in Hindi, stay.
pub(crate) fn unaccented(text: &str) -> String {
    if text.is_ascii() {
        return text.to_owned();
    }
    let (scripts, categories) =
        (CodePointMapData::<Script>::new(), CodePointMapData::<GeneralCategory>::new());
    let mut bare = String::with_capacity(text.len());
    let mut script = Script::Common;
    for c in Decomposer::new_nfd().normalize_iter(text.chars()) {
        if categories.get(c) == GeneralCategory::NonspacingMark {
            if !matches!(
                script,
                Script::Latin | Script::Greek | Script::Cyrillic | Script::Arabic | Script::Hebrew
            ) {
                bare.push(c);
            }
            continue;
        }
        script = scripts.get(c);
        match script {
            Script::Latin => bare.push_str(any_ascii::any_ascii_char(c)),
            _ => bare.push(c),
        }
    }
    Composer::new_nfc().normalize(&bare).into_owned()
}

/// Letters and digits alone, in lower case and without accents.
pub(crate) fn bare(text: &str) -> String {
    unaccented(&text.to_lowercase()).chars().filter(|c| c.is_alphanumeric()).collect()
}

/// What a cell of yes or no says.
pub(crate) fn tick(value: &str) -> Option<bool> {
    match &*bare(value) {
        "true" | "yes" | "y" | "1" | "x" => Some(true),
        "false" | "no" | "n" | "0" => Some(false),
        _ => None,
    }
}

/// Turns a dash between two words into a space. Others belong to the term, as in `-ase` or `Cl-`.
fn unhyphenated(text: &str) -> String {
    let chars: Vec<char> = text.chars().collect();
    let joins = |at: usize| {
        CodePointSetData::new::<Dash>().contains(chars[at])
            && at > 0
            && !chars[at - 1].is_whitespace()
            && chars.get(at + 1).is_some_and(|next| next.is_alphanumeric())
    };
    (0..chars.len()).map(|at| if joins(at) { ' ' } else { chars[at] }).collect()
}

/// Every key of one text.
#[derive(Clone, Debug)]
pub(crate) struct Keys {
    pub canonical: String,
    pub folded: String,
    /// Folded, without accents or hyphens.
    pub plain: String,
    /// Plain, with each word cut to its stem.
    pub stemmed: String,
    is_english: bool,
}

/// Shorter terms are too close to each other for a changed letter to be taken as a slip.
const SHORTEST_MISSPELT: usize = 6;
/// Stemmers also join derivations, such as `generator` and `generation`, whose endings are longer.
const MOST_ENDING_LETTERS: usize = 4;

impl Keys {
    pub fn new(text: &str, lang: &Lang) -> Keys {
        let folded = folded(text, lang);
        let words = unhyphenated(&folded);
        let plain = unaccented(&words);
        let stemmed = match Stemmer::try_from_name(lang.language()) {
            Ok(stemmer) => unaccented(
                &words.split(' ').map(|word| stemmer.stem(word)).collect::<Vec<_>>().join(" "),
            ),
            Err(_) => plain.clone(),
        };
        Keys {
            canonical: canonical(text),
            folded,
            plain,
            stemmed,
            is_english: lang.language() == "en",
        }
    }

    pub fn may_be_misspelt(&self) -> bool {
        (SHORTEST_MISSPELT..=100).contains(&self.plain.chars().count())
    }

    /// How near this query is to a stored term, if it matches at all.
    pub fn closeness(&self, stored: &Keys) -> Option<Closeness> {
        if self.canonical == stored.canonical {
            Some(Closeness::Exact)
        } else if self.folded == stored.folded {
            Some(Closeness::Case)
        } else if self.plain == stored.plain {
            Some(Closeness::Spelling)
        } else if self.stemmed == stored.stemmed
            && self.changed_words(stored).all(|words| self.are_inflections(words))
        {
            Some(Closeness::Inflection)
        } else if self.is_slip_for(stored) {
            Some(Closeness::Typo)
        } else {
            None
        }
    }

    /// English inflects so little that a short ending may be a derivation, as in `artful`.
    fn are_inflections(&self, (a, b): (&str, &str)) -> bool {
        let is_inflected =
            |word: &str| ["s", "s'", "ed", "ing"].iter().any(|ending| word.ends_with(ending));
        differ_in_ending((a, b)) && (!self.is_english || is_inflected(a) || is_inflected(b))
    }

    fn changed_words<'a>(&'a self, other: &'a Keys) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.plain.split(' ').zip(other.plain.split(' ')).filter(|(a, b)| a != b)
    }

    /// `type 1` is no slip for `type 2`, nor `vitamin A` for `vitamin D`, nor one ideograph for another.
    fn is_slip_for(&self, stored: &Keys) -> bool {
        let is_spelt = |word: &str| word.chars().count() > 3 && word.chars().all(is_letter);
        let joined = |keys: &Keys| keys.plain.replace(' ', "");
        self.may_be_misspelt()
            && strsim::osa_distance(&self.plain, &stored.plain) == 1
            && match self.plain.split(' ').count() == stored.plain.split(' ').count() {
                true => self
                    .changed_words(stored)
                    .all(|(typed, meant)| is_spelt(meant) && !typed.contains(['+', '#'])),
                false => joined(self) == joined(stored),
            }
    }
}

pub(crate) fn differ_in_ending((a, b): (&str, &str)) -> bool {
    let shared = a.chars().zip(b.chars()).take_while(|(a, b)| a == b).count();
    a.chars().count() + b.chars().count() - 2 * shared <= MOST_ENDING_LETTERS
}

/// A letter of an alphabet or syllabary, or a mark on one.
pub(crate) fn is_letter(c: char) -> bool {
    if c.is_ascii() {
        return c.is_ascii_alphabetic();
    }
    let is_mark =
        || GeneralCategoryGroup::Mark.contains(CodePointMapData::<GeneralCategory>::new().get(c));
    !is_ideograph(c) && (c.is_alphabetic() || is_mark())
}

pub(crate) fn is_ideograph(c: char) -> bool {
    !c.is_ascii() && CodePointMapData::<Script>::new().get(c) == Script::Han
}

#[cfg(test)]
mod tests {
    use super::Closeness::*;
    use super::*;

    #[test]
    fn closeness_follows_the_kind_of_difference() {
        for (lang, stored, asked, expected) in [
            ("fr", "énergie", "e\u{301}nergie", Some(Exact)),
            ("fr", "pale d'éolienne", " pale\u{a0} d’éo\u{ad}lien\u{200b}ne ", Some(Exact)),
            ("de", "Straße", "STRASSE", Some(Case)),
            ("en", "ＣＰＵ", "cpu", Some(Case)),
            ("tr", "ışık", "IŞIK", Some(Case)),
            ("tr", "izin", "İZİN", Some(Case)),
            ("el", "λόγος", "ΛΟΓΟΣ", Some(Spelling)),
            ("fr", "cœur", "coeur", Some(Spelling)),
            ("fr", "pêche", "péché", Some(Spelling)),
            ("en", "wind turbine", "wind-turbine", Some(Spelling)),
            ("en", "wind turbine", "wind turbines", Some(Inflection)),
            ("ru", "ветровая турбина", "ветровой турбины", Some(Inflection)),
            ("en", "wind turbine", "wind trubine", Some(Typo)),
            ("en", "wind farm", "windfarm", Some(Typo)),
            ("en", "generator", "generation", None),
            ("en", "C", "C++", None),
            ("en", "C#", "C++", None),
            ("en", ".NET", "net", None),
            ("en", "type 1 diabetes", "type 2 diabetes", None),
            ("en", "vitamin A", "vitamin D", None),
            ("hi", "कल", "काल", None),
            ("ja", "かき", "かぎ", None),
            ("zh", "上颌中切牙缺失", "下颌中切牙缺失", None),
        ] {
            let lang = lang.parse().unwrap();
            let found = Keys::new(asked, &lang).closeness(&Keys::new(stored, &lang));
            assert_eq!(found, expected, "{stored} / {asked}");
        }
    }
}
