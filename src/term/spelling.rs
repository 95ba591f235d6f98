//! A term cut into words, character n-grams and pieces, for comparing terms across languages.

use icu_properties::CodePointMapData;
use icu_properties::props::Script;

use super::key::{self, is_ideograph, is_letter};
use super::lang::Lang;

/// Longer texts are compared by their start.
pub(crate) const MOST_WORDS: usize = 48;
const MOST_GRAMS: usize = 256;
pub(crate) const MOST_PIECES: usize = 128;
/// About as many Latin letters as one ideograph stands for.
const IDEOGRAPH_LETTERS: usize = 4;

/// A few characters of one word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Unit {
    /// A hash of the characters, which indexes store.
    pub key: u32,
    /// The position of the word.
    pub word: u8,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Spelling {
    /// Three letters at a time, written as they sound in Latin script, so that loan words match.
    /// Sorted, with each key once.
    pub grams: Vec<Unit>,
    /// Stretches long enough to carry meaning, which survive inflection and compounding. Sorted,
    /// with each key once.
    pub pieces: Vec<Unit>,
    pub words: usize,
    pub ideographs: usize,
    pub letters: usize,
    /// Sets, with a bit for each member's hash.
    pub numbers: u64,
    pub acronyms: u64,
    pub punctuation: u64,
}

impl Spelling {
    pub fn new(text: &str, lang: &Lang) -> Spelling {
        let folded = key::folded(text, lang);
        let all: Vec<&str> = words(&folded).take(MOST_WORDS).collect();
        let mut spelling = Spelling { words: all.len(), ..Spelling::default() };
        for (at, &word) in all.iter().enumerate() {
            let unit =
                |kind, characters: &[char]| Unit { key: hash(kind, characters), word: at as u8 };
            if let Some(first) = word.chars().next().filter(|&c| is_ideograph(c)) {
                let next = all.get(at + 1).and_then(|next| next.chars().next());
                spelling.grams.push(unit(UnitKind::Gram, &[first]));
                spelling.pieces.push(unit(UnitKind::Piece, &[first]));
                spelling.pieces.extend(next.map(|next| unit(UnitKind::Piece, &[first, next])));
                spelling.ideographs += 1;
                spelling.letters += IDEOGRAPH_LETTERS;
                continue;
            }
            let (sounds, letters) = (padded(sounds(word)), padded(key::unaccented(word).chars()));
            let width = piece_width(letters[1]).min(letters.len());
            spelling.grams.extend(sounds.windows(3).map(|gram| unit(UnitKind::Gram, gram)));
            spelling.pieces.extend(letters.windows(width).map(|own| unit(UnitKind::Piece, own)));
            spelling.letters += sounds.len() - 1;
            if word.starts_with(char::is_numeric) {
                spelling.numbers |= member(&sounds);
            }
        }
        for (units, most) in
            [(&mut spelling.grams, MOST_GRAMS), (&mut spelling.pieces, MOST_PIECES)]
        {
            units.truncate(most);
            units.sort_unstable();
            units.dedup_by_key(|unit| unit.key);
        }
        // In a term that is all capitals, they mark nothing.
        let text = &*key::in_usual_case(text, lang);
        if all.len() == 1 || text.contains(char::is_lowercase) || text.contains(is_ideograph) {
            let capitals = words(text).filter(|word| word.chars().all(char::is_uppercase));
            spelling.acronyms = capitals.fold(0, |set, word| set | member(&padded(word.chars())));
        }
        let marks = folded.chars().filter_map(|c| "(,/:".find(c));
        spelling.punctuation = marks.fold(0, |set, at| set | 1 << at);
        spelling
    }

    /// About the number of words that a reader sees. Most have two ideographs.
    pub fn spoken_words(&self) -> usize {
        self.words - self.ideographs / 2
    }

    /// The cosine of the two sets of n-grams.
    pub fn similarity(&self, other: &Spelling) -> f32 {
        let sizes = (self.grams.len() * other.grams.len()).max(1) as f32;
        shared(&self.grams, &other.grams).count() as f32 / sizes.sqrt()
    }
}

/// The positions, in each of two sorted lists, of the keys that both have.
pub(crate) fn shared(a: &[Unit], b: &[Unit]) -> impl Iterator<Item = (usize, usize)> {
    let (mut i, mut j) = (0, 0);
    std::iter::from_fn(move || {
        loop {
            let (x, y, at) = (a.get(i)?.key, b.get(j)?.key, (i, j));
            i += usize::from(x <= y);
            j += usize::from(y <= x);
            if x == y {
                return Some(at);
            }
        }
    })
}

#[derive(Clone, Copy)]
enum UnitKind {
    Gram,
    Piece,
}

/// This hash is part of the index format, so a library's hash, which may change, will not do.
fn hash(kind: UnitKind, characters: &[char]) -> u32 {
    let mix = |state: u64, &c: &char| {
        (state.rotate_left(23) ^ u64::from(c)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    };
    (characters.iter().fold(kind as u64 + 1, mix) >> 32) as u32
}

fn member(characters: &[char]) -> u64 {
    1 << (hash(UnitKind::Gram, characters) % 64)
}

fn padded(characters: impl IntoIterator<Item = char>) -> Vec<char> {
    [' '].into_iter().chain(characters).chain([' ']).collect()
}

/// Latin letters, with those that languages swap in loan words made one: `physics` and `физика`.
fn sounds(word: &str) -> Vec<char> {
    let mut sounds = Vec::with_capacity(word.len());
    for letter in word.chars().flat_map(|c| any_ascii::any_ascii_char(c).chars()) {
        match (letter.to_ascii_lowercase(), sounds.last_mut()) {
            ('h', Some(last @ 'p')) => *last = 'f',
            ('h', Some(_)) | ('\'' | '`', _) => {}
            ('x', _) => sounds.extend(['c', 's']),
            ('k' | 'q', _) => sounds.push('c'),
            ('y' | 'j', _) => sounds.push('i'),
            ('z', _) => sounds.push('s'),
            ('w', _) => sounds.push('v'),
            (other, _) => sounds.push(other),
        }
    }
    sounds.dedup_by(|a, b| a == b && a.is_alphabetic());
    sounds
}

/// A character of a syllabary says more than a letter, and so does one of a script without vowels.
fn piece_width(first: char) -> usize {
    match CodePointMapData::<Script>::new().get(first) {
        Script::Hangul | Script::Hiragana | Script::Katakana | Script::Ethiopic => 2,
        Script::Arabic | Script::Hebrew => 3,
        _ => 5,
    }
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
        let after = rest[first.len_utf8()..].trim_start_matches(continues);
        let word = &rest[..rest.len() - after.len()];
        rest = after;
        Some(word)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spelling(text: &str, lang: &str) -> Spelling {
        Spelling::new(text, &lang.parse().unwrap())
    }

    #[test]
    fn words_are_cut_by_script() {
        let cut = |text| words(text).collect::<Vec<_>>();
        assert_eq!(cut("l'axe du 5e rotor"), ["l", "axe", "du", "5", "e", "rotor"]);
        assert_eq!(cut("DNA损伤"), ["DNA", "损", "伤"]);
        assert_eq!(cut("पवन चक्की"), ["पवन", "चक्की"]);
    }

    #[test]
    fn a_loan_word_is_spelt_alike_in_two_alphabets() {
        assert_eq!(spelling("Фосфат", "ru").grams, spelling("phosphat", "de").grams);
    }

    #[test]
    fn a_compound_shares_pieces_with_its_parts() {
        let (whole, part) = (spelling("Windenergieanlage", "de"), spelling("Energie", "de"));
        assert_eq!(shared(&whole.pieces, &part.pieces).count(), 3);
    }
}
