//! Whether a query that is one letter from a stored term is a typo for it, or another word.

use super::stored_terms::StoredTerms;
use crate::error::Result;
use crate::math::logistic;
use crate::store::TermId;
use crate::term::Spelling;
use crate::term::key::{self, Keys};

/// Log-odds, which `benches/typos.py` fits: by the spelling alone, and with a model.
const SWAP: [f32; 2] = [3.7, 1.2];
const DOUBLING: [f32; 2] = [2.9, 0.7];
const ADDED: [f32; 2] = [0.7, -2.1];
const MISSING: [f32; 2] = [1.6, -0.2];
const WRONG: [f32; 2] = [-0.4, -2.6];
const AT_THE_START: [f32; 2] = [-3.6, -3.1];
const AT_THE_END: [f32; 2] = [-2.6, -2.7];
const ONE_TOKEN: f32 = -1.7;
const MORE_TOKENS: f32 = 1.9;
const COSINE: f32 = 2.1;

/// For a word that another stored term has.
const KNOWN_WORD: f32 = 0.05;
/// For a phrase that has only a space too many or too few, or a word that was cut short.
const SLIP: f32 = 0.95;

/// What the spelling says of a query that is one letter from a stored term.
pub(crate) enum Misspelling {
    /// The probability that the term was meant.
    Settled(f32),
    /// The word that was typed and the term's, which a model may know more about.
    Open([String; 2]),
}

/// What a model makes of the word that was typed and the one that may have been meant.
#[derive(Clone, Copy)]
pub(crate) struct ModelView {
    pub tokens: [usize; 2],
    pub cosine: f32,
}

impl Misspelling {
    /// The probability that the stored term was meant, where typos and other words are equally common.
    pub fn probability(&self, view: Option<ModelView>) -> f32 {
        match self {
            Misspelling::Settled(probability) => *probability,
            Misspelling::Open(words) => logistic(log_odds(words, view)),
        }
    }
}

impl StoredTerms {
    pub fn misspelling(&self, query: &Keys, id: TermId) -> Result<Misspelling> {
        let stored = self.keys(id)?;
        let words = [query, &stored].map(|keys| keys.plain.split(' ').count());
        let changed = query.changed_words(&stored).next().filter(|_| words[0] == words[1]);
        let Some((typed, meant)) = changed else { return Ok(Misspelling::Settled(SLIP)) };
        if self.has_word(typed)? {
            return Ok(Misspelling::Settled(KNOWN_WORD));
        }
        if words[0] > 1 && query.stemmed == stored.stemmed && meant.starts_with(typed) {
            return Ok(Misspelling::Settled(SLIP));
        }
        // A model knows a word with its accents.
        let at = query.plain.split(' ').position(|word| word == typed).unwrap_or(0);
        let spelt = |(keys, plain): (&Keys, &str)| {
            keys.folded.split([' ', '-']).nth(at).unwrap_or(plain).to_owned()
        };
        Ok(Misspelling::Open([(query, typed), (&stored, meant)].map(spelt)))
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

fn log_odds(words: &[String; 2], view: Option<ModelView>) -> f32 {
    let [typed, meant] = words.each_ref().map(|word| Vec::from_iter(key::unaccented(word).chars()));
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
    let column = usize::from(view.is_some());
    let places = [(at == 0, AT_THE_START), (at + 1 == longer.len(), AT_THE_END)];
    let place: f32 =
        places.iter().filter(|(is_there, _)| *is_there).map(|(_, weight)| weight[column]).sum();
    let of_model = view.map_or(0.0, |ModelView { tokens: [typed, meant], cosine }| {
        let more = (typed as f32 - meant as f32).clamp(-2.0, 2.0);
        ONE_TOKEN * f32::from(typed == 1) + MORE_TOKENS * more + COSINE * cosine
    });
    edit[column] + place + of_model
}
