//! The step of a tokenizer that cuts a word into pieces.
//!
//! `tokenizers` takes most of a second and hundreds of megabytes to build its own from a
//! multilingual vocabulary. So WordPiece and Unigram run on [`TokenVocabulary`] here, with the same result.

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;
use tokenizers::models::wordlevel::WordLevelTrainer;
use tokenizers::{Model, ModelWrapper, Result, Token};

use super::pieces::TokenVocabulary;

/// How much less likely than the rarest piece SentencePiece takes an unknown character to be.
const UNKNOWN_PENALTY: f64 = 10.0;

pub(super) enum Splitter {
    Own { pieces: TokenVocabulary, unknown: u32, method: Method },
    Stock(Box<ModelWrapper>),
}

pub(super) enum Method {
    WordPiece { continuation: String, most_chars: usize },
    Unigram { unknown_score: f64 },
}

/// The bytes of a word that one piece covers, and its id.
type Cut = (Range<usize>, u32);

/// The `model` of a `tokenizer.json`.
#[derive(Deserialize)]
struct SplitterSettings {
    #[serde(rename = "type")]
    kind: String,
    vocab: TokenVocabulary,
    unk_id: Option<u32>,
    unk_token: Option<String>,
    continuing_subword_prefix: Option<String>,
    max_input_chars_per_word: Option<usize>,
    #[serde(default)]
    byte_fallback: bool,
}

impl SplitterSettings {
    /// Returns `None` for whatever is not implemented here.
    fn into_splitter(self) -> Option<Splitter> {
        let pieces = self.vocab;
        let (unknown, method) = match &*self.kind {
            "WordPiece" => (
                pieces.get(&self.unk_token?)?.id,
                Method::WordPiece {
                    continuation: self.continuing_subword_prefix?,
                    most_chars: self.max_input_chars_per_word?,
                },
            ),
            "Unigram" if !self.byte_fallback => {
                let rarest = pieces.iter().map(|(_, piece)| piece.score).reduce(f64::min)?;
                let unknown = self.unk_id.filter(|&id| (id as usize) < pieces.len())?;
                (unknown, Method::Unigram { unknown_score: rarest - UNKNOWN_PENALTY })
            }
            _ => return None,
        };
        Some(Splitter::Own { pieces, unknown, method })
    }
}

impl Splitter {
    /// What stands before the first piece of a word.
    pub fn word_mark(&self) -> &'static str {
        if let Splitter::Own { method: Method::Unigram { .. }, .. } = self { "▁" } else { "" }
    }
}

impl<'de> Deserialize<'de> for Splitter {
    fn deserialize<D: Deserializer<'de>>(json: D) -> std::result::Result<Splitter, D::Error> {
        let json = <&RawValue>::deserialize(json)?.get();
        match serde_json::from_str(json).ok().and_then(SplitterSettings::into_splitter) {
            Some(own) => Ok(own),
            None => serde_json::from_str(json).map(Splitter::Stock).map_err(D::Error::custom),
        }
    }
}

/// Cuts a word as WordPiece does, by taking the longest piece at each step. Returns `None` if no
/// piece fits the rest of the word.
fn greediest(pieces: &TokenVocabulary, continuation: &str, word: &str) -> Option<Vec<Cut>> {
    let (mut cuts, mut start) = (Vec::new(), 0);
    while start < word.len() {
        let prefix = if start == 0 { "" } else { continuation };
        let mut spelling = format!("{prefix}{}", &word[start..]);
        let piece = loop {
            match pieces.get(&spelling) {
                _ if spelling.len() == prefix.len() => return None,
                Some(piece) => break piece,
                None => spelling.pop(),
            };
        };
        let end = start + spelling.len() - prefix.len();
        cuts.push((start..end, piece.id));
        start = end;
    }
    Some(cuts)
}

/// The likeliest sequence of pieces, by Viterbi's algorithm. A run of unknowns becomes one.
fn likeliest(
    pieces: &TokenVocabulary,
    (unknown, unknown_score): (u32, f64),
    word: &str,
) -> Vec<Cut> {
    // For each end, the score of the best way there, and the start and id of its last piece.
    let mut best: Vec<Option<(f64, usize, u32)>> = vec![None; word.len() + 1];
    for (start, first) in word.char_indices() {
        let before = best[start].map_or(0.0, |(score, ..)| score);
        let first_end = start + first.len_utf8();
        for (end, way) in (first_end..).zip(&mut best[first_end..]).take(pieces.longest.max(1)) {
            let (id, score) = match word.get(start..end).and_then(|part| pieces.get(part)) {
                Some(piece) => (piece.id, before + piece.score),
                None if end == first_end => (unknown, before + unknown_score),
                None => continue,
            };
            if way.is_none_or(|(rival, ..)| score > rival) {
                *way = Some((score, start, id));
            }
        }
    }
    let (mut cuts, mut end) = (Vec::<Cut>::new(), word.len());
    while let Some((_, start, id)) = best[end] {
        match cuts.last_mut() {
            Some((next, next_id)) if id == unknown && *next_id == unknown => next.start = start,
            _ => cuts.push((start..end, id)),
        }
        end = start;
    }
    cuts.reverse();
    cuts
}

impl Model for Splitter {
    /// The trait demands one. Nothing is trained.
    type Trainer = WordLevelTrainer;

    fn tokenize(&self, word: &str) -> Result<Vec<Token>> {
        let (pieces, unknown, method) = match self {
            Splitter::Own { pieces, unknown, method } => (pieces, *unknown, method),
            Splitter::Stock(stock) => return stock.tokenize(word),
        };
        let cuts = match method {
            Method::Unigram { unknown_score } => likeliest(pieces, (unknown, *unknown_score), word),
            Method::WordPiece { continuation, most_chars } => (word.chars().count() <= *most_chars)
                .then(|| greediest(pieces, continuation, word))
                .flatten()
                .unwrap_or_else(|| vec![(0..word.len(), unknown)]),
        };
        // Only ids are read, so the tokens go without their text.
        let token = |(part, id): Cut| Token::new(id, String::new(), (part.start, part.end));
        Ok(cuts.into_iter().map(token).collect())
    }

    fn token_to_id(&self, token: &str) -> Option<u32> {
        match self {
            Splitter::Own { pieces, .. } => pieces.get(token).map(|piece| piece.id),
            Splitter::Stock(stock) => stock.token_to_id(token),
        }
    }

    fn id_to_token(&self, id: u32) -> Option<String> {
        self.get_vocab().into_iter().find_map(|(token, own)| (own == id).then_some(token))
    }

    fn get_vocab(&self) -> HashMap<String, u32> {
        match self {
            Splitter::Own { pieces, .. } => {
                pieces.iter().map(|(spelling, piece)| (spelling.to_owned(), piece.id)).collect()
            }
            Splitter::Stock(stock) => stock.get_vocab(),
        }
    }

    fn get_vocab_size(&self) -> usize {
        match self {
            Splitter::Own { pieces, .. } => pieces.len(),
            Splitter::Stock(stock) => stock.get_vocab_size(),
        }
    }

    fn save(&self, _: &Path, _: Option<&str>) -> Result<Vec<PathBuf>> {
        Err("a model's vocabulary is read-only".into())
    }

    fn get_trainer(&self) -> WordLevelTrainer {
        WordLevelTrainer::default()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn word(rng: &mut fastrand::Rng, letters: &str, longest: usize) -> String {
        let letters: Vec<char> = letters.chars().collect();
        (0..rng.usize(1..=longest)).map(|_| letters[rng.usize(..letters.len())]).collect()
    }

    fn assert_agrees(model: &Value, is_own: bool, rng: &mut fastrand::Rng) {
        let json = model.to_string();
        let splitter: Splitter = serde_json::from_str(&json).unwrap();
        let stock: ModelWrapper = serde_json::from_str(&json).unwrap();
        assert_eq!(matches!(splitter, Splitter::Own { .. }), is_own);
        assert_eq!(splitter.get_vocab(), stock.get_vocab());
        let cuts = |tokens: Result<Vec<Token>>| -> Vec<_> {
            tokens.unwrap().into_iter().map(|token| (token.id, token.offsets)).collect()
        };
        // `Δ` and `🌬` are in no vocabulary.
        for letters in ["ab\"é风", "ab\"é风#Δ🌬"].repeat(100) {
            let word = word(rng, letters, 12);
            assert_eq!(cuts(splitter.tokenize(&word)), cuts(stock.tokenize(&word)), "{word}");
        }
    }

    #[test]
    fn words_are_cut_as_tokenizers_cuts_them() {
        let rng = &mut fastrand::Rng::with_seed(1);
        for size in [3, 20, 200].repeat(5) {
            let mut spellings = vec!["<unk>".to_owned()];
            spellings.extend((0..size).map(|_| word(rng, "ab\"é风#", 3)));
            // Whole scores make ties, and the spellings have repeats.
            let scored: Vec<_> =
                spellings.iter().map(|text| (text, -f64::from(rng.u8(1..9)))).collect();
            for byte_fallback in [false, true] {
                let unigram = json!({
                    "type": "Unigram", "unk_id": 0, "vocab": scored, "byte_fallback": byte_fallback,
                });
                assert_agrees(&unigram, !byte_fallback, rng);
            }
            let spellings = spellings.iter().flat_map(|text| [text.clone(), format!("##{text}")]);
            let word_piece = json!({
                "type": "WordPiece", "unk_token": "<unk>", "continuing_subword_prefix": "##",
                "max_input_chars_per_word": 10, "vocab": spellings.zip(0..).collect::<HashMap<_, u32>>(),
            });
            assert_agrees(&word_piece, true, rng);
        }
    }
}
