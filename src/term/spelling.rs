//! A term cut into words and character n-grams, for comparing spellings across languages.

use icu_properties::CodePointMapData;
use icu_properties::props::{GeneralCategory, GeneralCategoryGroup, Script};

use super::{Lang, key};

/// Three characters, packed.
pub(crate) type Gram = u64;

/// The n-grams of a text, sorted and distinct. Other alphabets are first written in Latin
/// letters, so that loan words match across scripts.
#[derive(Clone, Debug, Default)]
pub(crate) struct Spelling {
    pub grams: Vec<Gram>,
}

impl Spelling {
    pub fn new(text: &str, lang: &Lang) -> Spelling {
        let folded = key::folded(text, lang);
        let mut grams = Vec::with_capacity(folded.len());
        for word in words(&folded) {
            let letters: Vec<char> = match word.starts_with(is_ideograph) {
                true => word.chars().collect(),
                false => any_ascii::any_ascii(word).to_ascii_lowercase().chars().collect(),
            };
            let padded = [&[' '], &letters[..], &[' ']].concat();
            grams.extend(
                padded
                    .windows(3)
                    .map(|gram| gram.iter().fold(0, |packed, &c| packed << 21 | Gram::from(c))),
            );
        }
        grams.sort_unstable();
        grams.dedup();
        Spelling { grams }
    }
}

fn is_ideograph(c: char) -> bool {
    !c.is_ascii() && CodePointMapData::<Script>::new().get(c) == Script::Han
}

/// A letter of an alphabet or syllabary, or a mark on one.
pub(super) fn is_letter(c: char) -> bool {
    if c.is_ascii() {
        return c.is_ascii_alphabetic();
    }
    let is_mark =
        || GeneralCategoryGroup::Mark.contains(CodePointMapData::<GeneralCategory>::new().get(c));
    !is_ideograph(c) && (c.is_alphabetic() || is_mark())
}

/// Runs of letters, runs of digits, and single ideographs.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c: char| !c.is_alphanumeric());
        let first = rest.chars().next()?;
        let continues: fn(char) -> bool = match first {
            _ if is_ideograph(first) => |_| false,
            _ if first.is_numeric() => char::is_numeric,
            _ => is_letter,
        };
        let end = rest
            .char_indices()
            .skip(1)
            .find(|&(_, c)| !continues(c))
            .map_or(rest.len(), |(at, _)| at);
        let (word, after) = rest.split_at(end);
        rest = after;
        Some(word)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_cut_by_script() {
        let cut = |text| words(text).collect::<Vec<_>>();
        assert_eq!(cut("l'axe du 5e rotor"), ["l", "axe", "du", "5", "e", "rotor"]);
        assert_eq!(cut("DNA损伤"), ["DNA", "损", "伤"]);
        assert_eq!(cut("पवन चक्की"), ["पवन", "चक्की"]);
    }

    #[test]
    fn a_loan_word_is_spelt_alike_in_two_alphabets() {
        let spelling = |text, lang: &str| Spelling::new(text, &lang.parse().unwrap()).grams;
        assert_eq!(spelling("Ротор", "ru"), spelling("rotor", "en"));
    }
}
