//! Takes out of a text, step by step, the differences that do not make another term.

use std::borrow::Cow;
use std::sync::LazyLock;

use icu_casemap::CaseMapper;
use icu_locale::LanguageIdentifier;
use icu_normalizer::{
    ComposingNormalizerBorrowed as Composer, DecomposingNormalizerBorrowed as Decomposer,
};
use icu_properties::props::{
    Dash, DefaultIgnorableCodePoint, GeneralCategory, GeneralCategoryGroup, Script,
};
use icu_properties::{CodePointMapData, CodePointSetData};
use rustc_hash::FxHashMap;

use crate::term::lang::Lang;

const LONGEST_ABBREVIATION: usize = 4;

fn is_invisible(c: char) -> bool {
    !c.is_ascii() && CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(c)
}

fn is_mark(c: char) -> bool {
    GeneralCategoryGroup::Mark.contains(CodePointMapData::<GeneralCategory>::new().get(c))
}

/// Whether a character belongs to the character before it, as an accent or a soft hyphen does.
pub(crate) fn is_attached(c: char) -> bool {
    !c.is_ascii() && (is_invisible(c) || is_mark(c))
}

/// Whether a capital follows a lower-case letter, as in `getColor`.
pub(crate) fn is_camel_case(text: &str) -> bool {
    text.chars().zip(text.chars().skip(1)).any(|(a, b)| a.is_lowercase() && b.is_uppercase())
}

/// The number of characters that two texts have in common at their start.
pub(crate) fn common_prefix(a: &str, b: &str) -> usize {
    a.chars().zip(b.chars()).take_while(|(a, b)| a == b).count()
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

/// A phrase in capitals as it would usually be written, which is how encoders know its words. One
/// short word stays as it is, since that is mostly an abbreviation.
pub(crate) fn in_usual_case<'a>(text: &'a str, lang: &Lang) -> Cow<'a, str> {
    let capitals = |word: &str| word.chars().filter(|c| c.is_uppercase()).count();
    let words = text.split(' ').map(capitals);
    let is_shouted = !text.contains(char::is_lowercase)
        && (words.clone().any(|count| count > LONGEST_ABBREVIATION)
            || words.filter(|&count| count > 2).count() > 1);
    if !is_shouted {
        return Cow::Borrowed(text);
    }
    let language = lang.language().parse().unwrap_or(LanguageIdentifier::UNKNOWN);
    let (first, rest) = text.split_at(text.ceil_char_boundary(1));
    Cow::Owned(first.to_owned() + &CaseMapper::new().lowercase_to_string(rest, &language))
}

/// Whether two texts have the same canonical form. Most are told without making it.
pub(crate) fn is_one_spelling(a: &str, b: &str) -> bool {
    match a.is_ascii() && b.is_ascii() {
        true => a.split_whitespace().eq(b.split_whitespace()),
        false => a == b || canonical(a) == canonical(b),
    }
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

/// The scripts whose writers often leave out the marks.
const OPTIONAL_MARKS: [Script; 5] =
    [Script::Latin, Script::Greek, Script::Cyrillic, Script::Arabic, Script::Hebrew];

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
            if !OPTIONAL_MARKS.contains(&script) {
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
        "" if value.contains(['✓', '✔', '☑']) => Some(true),
        "true" | "yes" | "y" | "1" | "x" | "oui" | "ja" | "si" | "vrai" | "wahr" | "да" => {
            Some(true)
        }
        "false" | "no" | "n" | "0" | "non" | "nein" | "faux" | "falsch" | "нет" => Some(false),
        _ => None,
    }
}

/// Turns a dash between two words into a space. Others belong to the term, as in `-ase` or `Cl-`.
pub(super) fn unhyphenated(text: &str) -> String {
    let chars: Vec<char> = text.chars().collect();
    let joins = |at: usize| {
        CodePointSetData::new::<Dash>().contains(chars[at])
            && at > 0
            && !chars[at - 1].is_whitespace()
            && chars.get(at + 1).is_some_and(|next| next.is_alphanumeric())
    };
    (0..chars.len()).map(|at| if joins(at) { ' ' } else { chars[at] }).collect()
}

/// A letter of an alphabet or syllabary, or a mark on one.
pub(crate) fn is_letter(c: char) -> bool {
    if c.is_ascii() {
        return c.is_ascii_alphabetic();
    }
    !is_ideograph(c) && (c.is_alphabetic() || is_mark(c))
}

pub(crate) fn is_ideograph(c: char) -> bool {
    !c.is_ascii() && CodePointMapData::<Script>::new().get(c) == Script::Han
}

/// One spelling of what keyboards type in several ways: Arabic and Persian forms of a letter, the
/// stroke that stretches a word, and each script's digits.
pub(super) fn uniform(text: &str) -> impl Iterator<Item = char> {
    let is_digit =
        |c| CodePointMapData::<GeneralCategory>::new().get(c) == GeneralCategory::DecimalNumber;
    text.chars().filter(|&c| c != 'ـ').map(move |c| match c {
        'ك' => 'ک',
        'ي' => 'ی',
        '\u{660}'..'\u{2000}' if is_digit(c) => {
            any_ascii::any_ascii_char(c).chars().next().unwrap_or(c)
        }
        _ => c,
    })
}

/// OpenCC's table.
static SIMPLIFIED: LazyLock<FxHashMap<char, char>> = LazyLock::new(|| {
    let pairs = hanconv::RawDictionary::TSCharacters.iter();
    pairs.filter_map(|(full, simple)| full.chars().next().zip(simple.chars().next())).collect()
});

/// A plain key without what parts its words, in simplified characters and in one kind of kana.
pub(super) fn loose(plain: &str, is_chinese: bool) -> String {
    let chars: Vec<char> = uniform(plain).filter(|&c| c != '・').collect();
    let (mut loose, mut kana) = (String::with_capacity(plain.len()), 0);
    for (at, &c) in chars.iter().enumerate() {
        // `1.5` is not `15`, nor `.NET` `net`.
        let joins = || match at.checked_sub(1).and_then(|before| chars.get(before..=at + 1)) {
            Some(&[a, _, b]) => {
                a.is_alphanumeric() && b.is_alphanumeric() && !(a.is_numeric() && b.is_numeric())
            }
            _ => false,
        };
        match c {
            ' ' | '.' if joins() => continue,
            // Late in a word a long vowel is a matter of style, but `ビール` is not `ビル`.
            'ー' if kana >= 3 => continue,
            'ァ'..='ヶ' => loose.extend(char::from_u32(c as u32 - ('ァ' as u32 - 'ぁ' as u32))),
            'ى' => loose.push('ی'),
            _ if is_chinese && !c.is_ascii() => loose.push(*SIMPLIFIED.get(&c).unwrap_or(&c)),
            _ => loose.push(c),
        }
        kana = if matches!(c, 'ァ'..='ヶ' | 'ー') { kana + 1 } else { 0 };
    }
    loose
}
