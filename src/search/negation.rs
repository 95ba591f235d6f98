//! How languages say that something is absent.

use crate::term::Lang;
use crate::term::key::{self, differ_in_ending};

/// A language's words for absence.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Negators {
    /// What stands before the absent thing. The first is the preposition, such as `without`.
    before: &'static [&'static str],
    /// What follows the absent thing, as a word or as an ending.
    after: &'static [&'static str],
}

/// Model-written. The languages with the most speakers come first.
const LANGUAGES: [(&str, &[&str], &[&str]); 21] = [
    ("en", &["without", "no"], &["free", "less"]),
    ("zh", &["无", "不含"], &[]),
    ("es", &["sin"], &[]),
    ("fr", &["sans"], &[]),
    ("ar", &["بدون"], &[]),
    ("pt", &["sem"], &[]),
    ("ru", &["без"], &[]),
    ("id", &["tanpa"], &[]),
    ("de", &["ohne", "kein", "keine"], &["frei", "los"]),
    ("it", &["senza"], &[]),
    ("pl", &["bez"], &[]),
    ("uk", &["без"], &[]),
    ("ro", &["fără"], &[]),
    ("nl", &["zonder", "geen"], &["vrij", "loos"]),
    ("el", &["χωρίς"], &[]),
    ("cs", &["bez"], &[]),
    ("sv", &["utan"], &["fri", "lös"]),
    ("da", &["uden"], &["fri", "løs"]),
    ("fi", &["ilman"], &["ton", "tön"]),
    ("nb", &["uten"], &["fri", "løs"]),
    ("no", &["uten"], &["fri", "løs"]),
];

/// The tags of the languages that are listed here.
pub(crate) fn languages() -> impl Iterator<Item = &'static str> {
    LANGUAGES.iter().map(|&(tag, ..)| tag)
}

impl Negators {
    /// A language that is not listed has none.
    pub fn of(lang: &Lang) -> Negators {
        let listed = LANGUAGES.iter().find(|(tag, ..)| *tag == lang.language());
        listed.map_or_else(Negators::default, |&(_, before, after)| Negators { before, after })
    }

    /// The language's word for `without`.
    pub fn preposition(self) -> Option<&'static str> {
        self.before.first().copied()
    }

    /// Whether the word is the `free` of `gluten-free`.
    pub fn is_suffix(self, word: &str) -> bool {
        self.after.first().is_some_and(|suffix| word.eq_ignore_ascii_case(suffix))
    }

    /// The phrases that say that a thing is absent.
    pub fn absences(self, thing: &str) -> impl Iterator<Item = String> {
        let before = self.before.iter().map(move |word| format!("{word} {thing}"));
        let apart = self.after.first().map(|word| format!("{thing}-{word}"));
        before.chain(apart)
    }

    /// Whether a word says that a thing is absent, as `glutenfreies` does of `Gluten`.
    pub fn denies(self, word: &str, thing: &str) -> bool {
        let [word, thing] = [word, thing].map(key::bare);
        self.after.iter().any(|suffix| {
            let start = word.rsplit_once(&key::bare(suffix)).map_or("", |(start, _)| start);
            start.len() >= thing.len().max(3) && differ_in_ending((start, &thing))
        })
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_ending_denies_only_the_thing_before_it() {
        let german = super::Negators::of(&"de-AT".parse().unwrap());
        assert!(german.denies("Glutenfreies", "Gluten") && german.denies("kapuzenlos", "Kapuze"));
        assert!(!german.denies("Schloss", "Schloss") && !german.denies("zuckerfrei", "Gluten"));
    }
}
