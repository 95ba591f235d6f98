//! The keys of a text, and how near two texts are by them.

use frostem::Stemmer;
use serde::Serialize;

use super::english;
use super::fold::{
    canonical, common_prefix, folded, is_letter, loose, unaccented, unhyphenated, uniform,
};
use super::languages::Morphology;
use crate::term::lang::Lang;

/// How near a query is to the stored term that it matched, nearest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Closeness {
    /// The same term. Only Unicode form, spacing or the shape of an apostrophe may differ.
    Exact,
    /// Letter case or width differs.
    Case,
    /// Accents, ligatures, hyphens or spaces differ, or the kind of kana or of Chinese characters.
    Spelling,
    /// The ending of a word differs, or a prefix such as the Arabic article.
    Inflection,
    /// One letter is wrong, missing, added or swapped with the next.
    Typo,
}

/// Every key of one text.
#[derive(Clone, Debug)]
pub(crate) struct Keys {
    pub canonical: String,
    pub folded: String,
    /// The folded key, without accents or hyphens.
    pub plain: String,
    /// The plain key, with each word cut to its stem.
    pub stemmed: String,
    /// The plain key without spaces, and in one of its language's ways of writing.
    pub loose: String,
    pub morphology: Morphology,
}

/// Shorter terms are too close to each other for a changed letter to be taken as a typo.
const SHORTEST_MISSPELT: usize = 6;
/// Stemmers also join derivations, such as `generator` and `generation`, whose endings are longer.
const MOST_ENDING_LETTERS: usize = 4;

impl Keys {
    pub fn new(text: &str, lang: &Lang) -> Keys {
        let folded = folded(text, lang);
        let words = unhyphenated(&folded);
        let plain = unaccented(&words);
        let stemmer = Stemmer::try_from_name(lang.language()).ok();
        let stemmed = stemmer.as_ref().map_or(plain.clone(), |stemmer| {
            let stems = Vec::from_iter(words.split(' ').map(|word| stemmer.stem(word)));
            unaccented(&stems.join(" "))
        });
        let morphology = Morphology::of(lang.language(), stemmer.as_ref());
        let loose = loose(&plain, morphology.is_chinese);
        Keys { canonical: canonical(text), folded, plain, stemmed, loose, morphology }
    }

    /// The loose key of another plain key of the language.
    pub fn loosen(&self, plain: &str) -> String {
        loose(plain, self.morphology.is_chinese)
    }

    /// For each word, the dictionary forms that it may have, with itself first.
    pub fn bases(&self) -> impl Iterator<Item = Vec<String>> {
        let last = self.plain.matches(' ').count();
        self.plain.split(' ').enumerate().map(move |(at, word)| {
            match self.morphology.is_head_last && at < last {
                true => vec![word.to_owned()],
                false => self.morphology.bases(word),
            }
        })
    }

    /// Whether [`bases`](Self::bases) may give more than the words themselves.
    pub fn has_bases(&self) -> bool {
        let is_irregular = |word: &str| english::irregular_singular(word).is_some();
        self.morphology.has_bases()
            || self.morphology.is_english && self.plain.split(' ').any(is_irregular)
    }

    pub fn may_be_misspelt(&self) -> bool {
        (SHORTEST_MISSPELT..=100).contains(&self.plain.chars().count())
    }

    /// How near this query is to a stored term, if it matches at all.
    pub fn closeness(&self, stored: &Keys) -> Option<Closeness> {
        if self.canonical == stored.canonical
            || uniform(&self.canonical).eq(uniform(&stored.canonical))
        {
            Some(Closeness::Exact)
        } else if self.folded == stored.folded {
            Some(Closeness::Case)
        } else if self.loose == stored.loose {
            Some(Closeness::Spelling)
        } else if self.has_stems_of(stored) || self.is_inflection_of(stored) {
            Some(Closeness::Inflection)
        } else if self.is_typo_for(stored) {
            Some(Closeness::Typo)
        } else {
            None
        }
    }

    fn has_stems_of(&self, stored: &Keys) -> bool {
        let is_rejoined = || self.plain.matches(' ').count() != stored.plain.matches(' ').count();
        self.stemmed == stored.stemmed
            && self.changed_words(stored).all(|words| self.are_inflections(words))
            || is_rejoined()
                && self.loosen(&self.stemmed) == stored.loose
                && self.are_inflections((&self.loose, &stored.loose))
    }

    /// Whether the language's table leads from this form to the stored one. The table leads only
    /// from an inflection to its dictionary form, and never back.
    fn is_inflection_of(&self, stored: &Keys) -> bool {
        if !self.has_bases() {
            return false;
        }
        let is_among = |bases: &[String], word: &str| {
            bases.iter().any(|base| self.loosen(base) == self.loosen(word))
        };
        let bases: Vec<Vec<String>> = self.bases().collect();
        let words: Vec<&str> = stored.plain.split(' ').collect();
        if bases.len() == words.len() {
            return bases.iter().zip(words).all(|(bases, word)| is_among(bases, word));
        }
        let (start, _) = self.plain.rsplit_once(' ').unwrap_or_default();
        let mut last = bases.last().into_iter().flatten();
        last.any(|base| self.loosen(&format!("{start}{base}")) == stored.loose)
    }

    /// Whether the two are forms of one dictionary form, as when a termbase stores a plural.
    pub fn shares_a_base_with(&self, stored: &Keys) -> bool {
        let meet =
            |(own, other): (Vec<String>, Vec<String>)| own.iter().any(|base| other.contains(base));
        self.is_inflection_of(stored) || self.bases().zip(stored.bases()).all(meet)
    }

    /// Whether the query and the stored term may be two symbols that differ only in letter case, as
    /// `mW` and `MW` do, or `MBps` and `Mbps`. A query in one case throughout is taken to be typed carelessly.
    pub fn may_be_another_symbol(&self, stored: &Keys) -> bool {
        let cases = |keys: &Keys| {
            [char::is_lowercase, char::is_uppercase].map(|case| keys.canonical.contains(case))
        };
        let has_late_capital = |keys: &Keys| {
            cases(keys) == [true; 2] && keys.canonical.chars().skip(1).any(char::is_uppercase)
        };
        self.folded == stored.folded
            && self.canonical != stored.canonical
            && match self.canonical.chars().filter(|c| c.is_alphabetic()).count() {
                ..=2 => cases(self) == [true; 2] || cases(stored) == [true; 2],
                // `Ipad` is a careless `iPad`, but what cannot be pronounced is a symbol.
                3..=4 if self.plain.contains(['a', 'e', 'i', 'o', 'u']) => {
                    has_late_capital(self) && has_late_capital(stored)
                }
                3..=4 => {
                    [self, stored].map(cases) == [[true; 2]; 2]
                        && (has_late_capital(self) || has_late_capital(stored))
                }
                _ => false,
            }
    }

    /// English inflects so little that a short ending may be a derivation, as in `artful`.
    fn are_inflections(&self, (a, b): (&str, &str)) -> bool {
        let has_long_ending =
            || a.starts_with(&b[..b.floor_char_boundary(b.len().saturating_sub(1))]);
        (differ_in_ending((a, b)) || self.morphology.is_agglutinative && has_long_ending())
            && (!self.morphology.is_english || english::are_inflections(a, b))
    }

    pub fn changed_words<'a>(
        &'a self,
        other: &'a Keys,
    ) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.plain.split(' ').zip(other.plain.split(' ')).filter(|(a, b)| a != b)
    }

    /// `type 1` is no typo for `type 2`, nor `vitamin A` for `vitamin D`, nor one ideograph for another.
    fn is_typo_for(&self, stored: &Keys) -> bool {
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

/// Which of a term's forms, given commonest first, belongs in a dictionary: the one that the first
/// is an inflection of, and that most others are.
#[cfg(feature = "corpus")]
pub(crate) fn dictionary_form<'a>(forms: impl Iterator<Item = &'a str>, lang: &Lang) -> usize {
    let forms: Vec<Keys> = forms.take(32).map(|form| Keys::new(form, lang)).collect();
    let is_plural_of = |(word, base): (&str, &str)| {
        let endings = [("s", ""), ("x", ""), ("es", ""), ("ies", "y"), ("aux", "al")];
        endings.iter().any(|(plural, singular)| {
            let stem = word.strip_suffix(plural);
            stem.is_some_and(|stem| stem.len() > 2 && base.strip_suffix(singular) == Some(stem))
        })
    };
    // `plage de cellules` is singular already.
    let head = |keys: &Keys| {
        let mut words = keys.plain.split(' ');
        if keys.morphology.is_english { words.next_back() } else { words.next() }.map(str::to_owned)
    };
    let explains = |base: &Keys, form: &Keys| {
        base.plain != form.plain
            && base.plain.matches(' ').count() == form.plain.matches(' ').count()
            && match base.morphology.has_bases() {
                true => form.is_inflection_of(base),
                false => head(form) != head(base) && form.changed_words(base).all(is_plural_of),
            }
    };
    let candidates = (0..forms.len()).filter(|&at| at == 0 || explains(&forms[at], &forms[0]));
    let explained = |at: usize| forms.iter().filter(|form| explains(&forms[at], form)).count();
    candidates.rev().max_by_key(|&at| explained(at)).unwrap_or(0)
}

pub(crate) fn differ_in_ending((a, b): (&str, &str)) -> bool {
    a.chars().count() + b.chars().count() - 2 * common_prefix(a, b) <= MOST_ENDING_LETTERS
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
            ("en", "wind farm", "windfarm", Some(Spelling)),
            ("ja", "ビール", "ビル", None),
            ("en", "1.5", "15", None),
            ("en", "generator", "generation", None),
            ("en", "custom", "customers", None),
            ("en", "digital", "digits", None),
            ("en", "selection", "Selects", None),
            ("en", "query", "queries", Some(Inflection)),
            ("en", "scan", "scanned", Some(Inflection)),
            ("en", "book shelf", "book shelves", Some(Inflection)),
            ("en", "grandchild", "grandchildren", Some(Inflection)),
            ("en", "index", "indices", Some(Inflection)),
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
