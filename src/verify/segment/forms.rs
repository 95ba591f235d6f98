//! The words of a translation, and whether one of them is a form of a term's word.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use icu_properties::CodePointMapData;
use icu_properties::props::{GeneralCategory, GeneralCategoryGroup};

use super::memo::TextMemo;
use crate::term::Lang;
use crate::term::key::{self, Keys};
use crate::term::words::{self, StopWords};

/// The keys by which a word is compared with others.
pub(crate) struct WordForms {
    pub loose: String,
    pub stem: String,
    /// The word itself, and then the dictionary forms that it may have.
    pub bases: Vec<String>,
    /// What its derivations start with. Only the words of terms need it.
    root: OnceLock<Option<String>>,
    letters: usize,
    /// An article, a preposition or the like.
    pub is_stop_word: bool,
    is_short: bool,
    is_capitalised: bool,
    /// One character of a script in which spaces do not tell where a word ends.
    pub is_character: bool,
}

impl WordForms {
    /// Whether the word only serves the grammar. Many languages have no list of stop words, and no
    /// list has them all.
    pub fn is_minor(&self) -> bool {
        self.is_stop_word || self.is_short
    }

    /// Whether two words start alike, or one has the other's stem in it.
    #[cfg(feature = "corpus")]
    pub fn shares_a_root_with(&self, other: &WordForms) -> bool {
        let has_stem_of = |a: &WordForms, b: &WordForms| {
            [&b.stem, &b.loose]
                .iter()
                .any(|root| root.chars().count() >= 4 && a.loose.contains(*root))
        };
        let (shared, shorter) =
            (key::common_prefix(&self.loose, &other.loose), self.letters.min(other.letters));
        shared >= (shorter / 2).clamp(1, 4).max(shorter.saturating_sub(2).min(3))
            || has_stem_of(self, other)
            || has_stem_of(other, self)
    }

    /// If this is a compound of `part` and another word, whether that word comes first.
    pub fn rest_beside(&self, part: &WordForms) -> Option<bool> {
        let around = |whole: &String| {
            let start = whole.find(&part.stem)?;
            let own = key::common_prefix(&whole[start..], &part.loose);
            Some([whole[..start].chars().count(), whole[start..].chars().count() - own])
        };
        let forms = self.bases.iter().chain([&self.stem]);
        let [before, after] = forms.filter_map(around).min()?;
        (before >= 3 || after >= 4).then_some(before >= 3)
    }
}

/// A word at its place in a text.
pub(crate) struct TextWord {
    pub range: Range<usize>,
    pub forms: Arc<WordForms>,
    /// The number of its sentence. No term reaches into the next.
    pub sentence: usize,
    /// Whether a hyphen stands for a part that it shares with a neighbour, as in `Ein- und Ausgang`.
    pub lacks_end: bool,
    pub lacks_start: bool,
}

/// How surely one word is a form of another, from the least sure to the surest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Resemblance {
    /// The words differ in a short ending, which no rule of the language accounts for.
    Ending,
    Form,
}

/// Cuts the texts of one language into words, and compares those.
pub(crate) struct Lexer {
    lang: Lang,
    stop_words: StopWords,
    pub joins_words: bool,
    is_highly_inflected: bool,
    known: TextMemo<Arc<WordForms>>,
}

impl Lexer {
    pub fn new(lang: &Lang) -> Lexer {
        Lexer {
            lang: lang.clone(),
            stop_words: StopWords::new(lang),
            joins_words: key::joins_words(lang),
            is_highly_inflected: key::is_highly_inflected(lang),
            known: TextMemo::default(),
        }
    }

    pub fn is_english(&self) -> bool {
        self.lang.language() == "en"
    }

    pub fn words(&self, text: &str) -> Vec<TextWord> {
        let (mut found, mut sentence) = (Vec::new(), 0);
        for range in words::tokens(text).into_iter().flat_map(|token| syllables(text, token)) {
            let (before, own, after) =
                (&text[..range.start], &text[range.clone()], &text[range.end..]);
            if own.starts_with(is_punctuation) {
                let is_stop = [".", "!", "?", ";", ":"].contains(&own)
                    && after.starts_with(char::is_whitespace);
                sentence += usize::from(is_stop || ["。", "！", "？", "；"].contains(&own));
                continue;
            }
            let is_loose = |rest: &str| rest.starts_with([' ', ',', '/']);
            found.push(TextWord {
                forms: self.forms(own),
                sentence,
                lacks_end: after.strip_prefix('-').is_some_and(is_loose),
                lacks_start: before.ends_with(" -") || before.ends_with("/-"),
                range,
            });
        }
        found
    }

    pub fn forms(&self, word: &str) -> Arc<WordForms> {
        self.known.get(word, || {
            let keys = Keys::new(word, &self.lang);
            let is_character = word.starts_with(is_unspaced_or_hangul);
            let is_particle = word.starts_with(|c| matches!(c, 'ぁ'..='ゖ' | '的'));
            let bases =
                [keys.morphology.bases(&keys.plain), key::unstemmed_bases(&keys.plain, &self.lang)];
            Arc::new(WordForms {
                stem: keys.loosen(&keys.stemmed),
                bases: bases.iter().flatten().map(|base| keys.loosen(base)).collect(),
                root: OnceLock::new(),
                letters: keys.loose.chars().count(),
                is_stop_word: if is_character { is_particle } else { self.stop_words.has(word) },
                is_short: word.chars().count() <= 2 && word.chars().all(char::is_lowercase),
                is_capitalised: word.starts_with(char::is_uppercase),
                is_character,
                loose: keys.loose,
            })
        })
    }

    /// Whether a word is a term's word as another part of speech: `codificando` for `codificación`,
    /// `eingestellt` for `Einstellung`, or `форматировать` for `формат`.
    fn is_derivation(&self, term: &WordForms, text: &WordForms) -> bool {
        let Some(root) = term.root.get_or_init(|| self.root(&term.loose)) else { return false };
        match self.joins_words {
            // Prefixes come before a verb's root, and a participle's `ge` may part the two.
            true => {
                // `geplant` is a form of `Planung`, but the noun `Anzahl` none of `Zahlung`.
                (root.len() > 4 || !text.is_capitalised)
                    && (text.loose.contains(root)
                        || text.loose.contains("ge")
                            && text.loose.replacen("ge", "", 1).starts_with(root))
            }
            // `radiotelescopio` is a compound, where a shorter prefix may turn the sense round.
            false => {
                let start = text.loose.find(root);
                start.is_some_and(|at| at == 0 || at >= 5 && text.letters <= at + term.letters + 2)
            }
        }
    }

    /// What a word's derivations have in them, if that is long enough to tell them by.
    fn root(&self, word: &str) -> Option<String> {
        let letters = |text: &str| text.chars().count();
        let own = key::verbal_root(word, &self.lang, if self.joins_words { 4 } else { 5 });
        let without_vowel = word.strip_suffix(['a', 'e', 'o']);
        match (own, without_vowel) {
            (Some(root), _) => Some(root.to_owned()),
            // A compound starts with the plural of `Konto` or `Firma`.
            (_, Some(start)) if self.joins_words && letters(start) >= 4 => {
                Some(format!("{start}en"))
            }
            _ => (letters(word) >= 6).then(|| without_vowel.unwrap_or(word).to_owned()),
        }
    }

    /// How much a word of a text resembles a word of a term, if it may be that word at all.
    pub fn resemblance(&self, term: &WordForms, text: &WordForms) -> Option<Resemblance> {
        if term.loose == text.loose {
            return Some(Resemblance::Form);
        }
        if term.is_character || !term.loose.ends_with(key::is_letter) {
            return None;
        }
        let shared = key::common_prefix(&term.loose, &text.loose);
        let (own, other) = (term.letters - shared, text.letters - shared);
        // A stemmer also joins `générateur` and `génération`, of which it leaves much less.
        let has_stem = term.stem == text.stem
            && (key::differ_in_ending((&term.loose, &text.loose))
                || term.letters <= term.stem.chars().count() + 2);
        let is_one_longer =
            own + other == 1 && (shared >= 4 || text.loose.strip_suffix('s') == Some(&term.loose));
        if has_stem
            || is_one_longer
            || term.bases.iter().any(|base| text.bases.contains(base))
            || self.joins_words && is_in_compound(term, text)
            || self.is_derivation(term, text)
        {
            return Some(Resemblance::Form);
        }
        // `sulfite` and `sulfide` differ before their ending.
        let ends_alike = own == other && term.loose.chars().last() == text.loose.chars().last();
        match (shared, self.is_highly_inflected) {
            _ if other > shared.min(4) || ends_alike => None,
            (5.., true) if own <= 2 => Some(Resemblance::Form),
            (3.., true) if own <= 3 && own < shared => Some(Resemblance::Ending),
            (4.., false) if own <= 2 => Some(Resemblance::Ending),
            _ => None,
        }
    }
}

/// Whether a word starts a compound, or follows enough of one for that to be a word.
fn is_in_compound(part: &WordForms, whole: &WordForms) -> bool {
    let letters = |text: &str| text.chars().count();
    let is_last =
        |base: &String| base.strip_suffix(&part.loose).is_some_and(|start| letters(start) >= 3);
    let is_inside = |stem: &String| {
        let mut starts =
            whole.loose.match_indices(&**stem).map(|(at, _)| letters(&whole.loose[..at]));
        starts.any(|before| before == 0 || before >= 3) && letters(stem) >= 4.max(part.letters - 3)
    };
    // A first part often drops its ending, as `Schule` does in `Schulbuch`.
    part.letters >= 3
        && whole.letters > part.letters
        && (part.bases.iter().chain([&part.stem]).any(is_inside)
            || whole.bases.iter().chain([&whole.stem]).any(is_last)
            || whole.loose.starts_with(&part.loose) && whole.letters >= part.letters + 4)
}

/// Korean puts spaces where it likes, and particles after a word.
fn is_unspaced_or_hangul(c: char) -> bool {
    words::is_unspaced(c) || ('가'..='힣').contains(&c)
}

/// Parts a token at each Hangul syllable, and a word from the number of a footnote.
fn syllables(text: &str, token: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let mut start = token.start;
    std::iter::from_fn(move || {
        let mut rest = text[start..token.end].char_indices();
        let (_, first) = rest.next()?;
        let ends = |&(_, c): &(usize, char)| {
            !key::is_attached(c)
                && (is_unspaced_or_hangul(first)
                    || is_unspaced_or_hangul(c)
                    || c.is_numeric() != first.is_numeric())
        };
        let range = start..rest.find(ends).map_or(token.end, |(at, _)| start + at);
        start = range.end;
        Some(range)
    })
}

/// `C#` and `%` are terms. Katakana's mark of a long vowel is a matter of style.
fn is_punctuation(c: char) -> bool {
    let category = CodePointMapData::<GeneralCategory>::new().get(c);
    GeneralCategoryGroup::Punctuation.contains(category) && !"#%".contains(c) || "ー~ʼ".contains(c)
}
