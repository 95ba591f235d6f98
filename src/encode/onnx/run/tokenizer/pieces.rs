//! A tokenizer's vocabulary in a few flat arrays, read straight from its JSON.

use std::borrow::Cow;
use std::fmt;
use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

#[derive(Default)]
pub(super) struct TokenVocabulary {
    /// All spellings, one after another.
    text: String,
    pieces: Vec<TokenSpan>,
    /// Positions in `pieces`, by spelling.
    table: HashTable<u32>,
    /// The bytes of the longest spelling.
    pub longest: usize,
}

pub(super) struct TokenSpan {
    spelling: Range<usize>,
    pub id: u32,
    /// The log of the piece's probability, in a Unigram vocabulary.
    pub score: f64,
}

impl TokenVocabulary {
    pub fn len(&self) -> usize {
        self.pieces.len()
    }

    pub fn get(&self, spelling: &str) -> Option<&TokenSpan> {
        let same = |&at: &u32| self.spelling(&self.pieces[at as usize]) == spelling;
        let at = self.table.find(FxBuildHasher.hash_one(spelling), same)?;
        Some(&self.pieces[*at as usize])
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &TokenSpan)> {
        self.pieces.iter().map(|piece| (self.spelling(piece), piece))
    }

    fn spelling(&self, piece: &TokenSpan) -> &str {
        &self.text[piece.spelling.clone()]
    }

    fn push(&mut self, TokenText(spelling): TokenText<'_>, id: u32, score: f64) {
        let start = self.text.len();
        self.text.push_str(&spelling);
        self.longest = self.longest.max(spelling.len());
        self.pieces.push(TokenSpan { spelling: start..self.text.len(), id, score });
    }

    /// Builds the table of spellings. Of two pieces with one spelling the later counts, as in
    /// `tokenizers`.
    fn indexed(self) -> TokenVocabulary {
        let spelling = |&at: &u32| self.spelling(&self.pieces[at as usize]);
        let hash = |at: &u32| FxBuildHasher.hash_one(spelling(at));
        let mut table = HashTable::with_capacity(self.len());
        for at in 0..self.len() as u32 {
            table.entry(hash(&at), |other| spelling(other) == spelling(&at), hash).insert(at);
        }
        TokenVocabulary { table, ..self }
    }
}

/// A piece's spelling, which is borrowed from the file unless the JSON has escapes.
#[derive(serde::Deserialize)]
struct TokenText<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'de> Deserialize<'de> for TokenVocabulary {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<TokenVocabulary, D::Error> {
        deserializer.deserialize_any(TokenVocabulary::default())
    }
}

impl<'de> Visitor<'de> for TokenVocabulary {
    type Value = TokenVocabulary;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of pieces with their scores, or a map of pieces to their ids")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<TokenVocabulary, A::Error> {
        while let Some((spelling, score)) = list.next_element()? {
            self.push(spelling, self.len() as u32, score);
        }
        Ok(self.indexed())
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<TokenVocabulary, A::Error> {
        while let Some((spelling, id)) = map.next_entry()? {
            self.push(spelling, id, 0.0);
        }
        Ok(self.indexed())
    }
}
