//! Whether a query that is one letter from a stored term is a typo for it, or another word.

use super::stored_terms::{Match, StoredTerms};
use crate::error::Result;
use crate::term::Spelling;
use crate::term::key::Keys;

/// Below this, a near spelling is taken for another word.
pub(crate) const LEAST_TYPO_CONFIDENCE: f32 = 0.5;
const MOST_CONFIDENT: f32 = 0.85;
/// For a word that another stored term has.
const KNOWN_WORD: f32 = 0.05;
/// For one letter in the place of another, with no sign that the result is no word.
const UNPROVEN: f32 = 0.45;

/// Log-odds, which `benches/typos.py` fits: without the model's vocabulary, and with it.
const SWAP: [f32; 2] = [3.6, 2.4];
const DOUBLING: [f32; 2] = [2.4, 1.6];
const ADDED: [f32; 2] = [0.7, -0.5];
const MISSING: [f32; 2] = [1.7, 1.3];
const WRONG: [f32; 2] = [-0.5, -1.3];
const AT_THE_START: [f32; 2] = [-3.3, -3.1];
const AT_THE_END: [f32; 2] = [-2.5, -2.2];
const ONE_TOKEN: f32 = -1.5;
const MORE_TOKENS: f32 = 1.7;

/// How many tokens the model cuts each word into, if there is one that does.
pub(crate) type CountTokens<'a> = &'a dyn Fn(&[&str]) -> Option<Vec<usize>>;

impl StoredTerms {
    /// The probability that a query was meant to be the term that it nearly matches.
    pub fn typo_confidence(
        &self,
        query: &Keys,
        found: Match,
        count: CountTokens<'_>,
    ) -> Result<f32> {
        let stored = self.keys(found.id)?;
        let Some((typed, meant)) = query.changed_words(&stored).next() else {
            return Ok(found.confidence);
        };
        if self.has_word(typed)? {
            return Ok(KNOWN_WORD);
        }
        // In a phrase, a word that lacks only what the stemmer drops was cut short.
        if query.plain.contains(' ') && query.stemmed == stored.stemmed && meant.starts_with(typed)
        {
            return Ok(found.confidence);
        }
        // The vocabulary knows a word with its accents.
        let at = query.plain.split(' ').position(|word| word == typed).unwrap_or(0);
        let spelt = [(query, typed), (&stored, meant)]
            .map(|(keys, plain)| keys.folded.split([' ', '-']).nth(at).unwrap_or(plain));
        Ok(probability(typed, meant, count(&spelt).and_then(|counts| counts.try_into().ok())))
    }

    fn has_word(&self, word: &str) -> Result<bool> {
        let pieces: Vec<_> =
            Spelling::new(word, &self.lang).pieces.iter().map(|unit| (unit.key, 1.0)).collect();
        for near in self.lexicon.sharing(&pieces, 16, &|id| self.lexicon.is_live(id))? {
            if self.keys(near.id)?.plain.split(' ').any(|own| own == word) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

fn probability(typed: &str, meant: &str, tokens: Option<[usize; 2]>) -> f32 {
    let [typed, meant] = [typed, meant].map(|word| word.chars().collect::<Vec<_>>());
    let at = typed.iter().zip(&meant).take_while(|(a, b)| a == b).count();
    let longer = if typed.len() > meant.len() { &typed } else { &meant };
    let is_wrong = typed.len() == meant.len() && typed.get(at + 1) == meant.get(at + 1);
    let edit = match () {
        () if is_wrong => WRONG,
        () if typed.len() == meant.len() => SWAP,
        () if at > 0 && longer.get(at) == longer.get(at - 1) => DOUBLING,
        () if typed.len() > meant.len() => ADDED,
        () => MISSING,
    };
    let column = usize::from(tokens.is_some());
    let places = [(at == 0, AT_THE_START), (at + 1 == longer.len(), AT_THE_END)];
    let place: f32 =
        places.iter().filter(|(is_there, _)| *is_there).map(|(_, weight)| weight[column]).sum();
    let more = tokens.map_or(0.0, |[typed, meant]| (typed as f32 - meant as f32).clamp(-2.0, 2.0));
    let whole = if matches!(tokens, Some([1, _])) { ONE_TOKEN } else { 0.0 };
    let odds = (edit[column] + place + whole + MORE_TOKENS * more).exp();
    (odds / (1.0 + odds)).min(if is_wrong && more < 2.0 { UNPROVEN } else { MOST_CONFIDENT })
}
