//! The weighted alternatives of one span, from each of their sources.

use crate::error::Result;
use crate::index::{Answer, Pair};
use crate::search::expansion::{Alternative, Basis};
use crate::term::{Lang, Status, key};

const MOST_COMPOUNDS: usize = 8;
/// The languages whose words, as a tokenizer cuts them, may have others inside.
const UNSPACED: [&str; 3] = ["ja", "th", "zh"];

#[derive(Default)]
pub(super) struct Alternatives {
    all: Vec<Alternative>,
    /// The folded text of each.
    keys: Vec<String>,
}

impl Alternatives {
    /// Keeps the heavier of two that are spelt alike.
    pub fn add(&mut self, text: &str, lang: &Lang, weight: f32, basis: Basis, rarity: Option<u8>) {
        let new = Alternative { text: text.to_owned(), lang: lang.clone(), weight, basis, rarity };
        let folded = key::folded(text, lang);
        match self.keys.iter().position(|held| *held == folded).map(|at| &mut self.all[at]) {
            Some(held) => {
                let rarity = held.rarity.or(rarity);
                if held.weight < weight {
                    *held = new;
                }
                held.rarity = rarity;
            }
            None => {
                self.keys.push(folded);
                self.all.push(new);
            }
        }
    }

    pub fn add_approved(&mut self, answer: &Answer, pair: &Pair) {
        for hit in answer.iter().filter(|hit| pair.is_sure_enough(hit.confidence())) {
            let weight = |status| match status {
                Some(Status::Deprecated | Status::Forbidden) => 0.8 * hit.confidence(),
                _ => hit.confidence(),
            };
            self.add(hit.term(), hit.lang(), weight(hit.status()), Basis::Approved, None);
            // Documents use forbidden terms too.
            let terms = hit.concept().into_iter().flat_map(|concept| concept.terms());
            for term in terms.filter(|term| term.is_forbidden() && hit.lang().accepts(term.lang()))
            {
                self.add(term.text(), term.lang(), weight(term.status()), Basis::Approved, None);
            }
        }
    }

    /// Adds the words that have one of the best two translations inside them. For a host's own
    /// words the vectors have found those already.
    pub fn add_compounds(&mut self, pair: &Pair) -> Result<()> {
        if !key::joins_words(pair.target()) && !UNSPACED.contains(&pair.target().language()) {
            return Ok(());
        }
        let is_part = |one: &&Alternative| {
            one.weight >= 0.5
                && (one.basis == Basis::Approved || one.rarity.is_none())
                && !one.text.contains(' ')
        };
        let mut parts: Vec<Alternative> = self.all.iter().filter(is_part).cloned().collect();
        parts.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        for part in parts.iter().take(2) {
            for compound in pair.compounds(&part.text, MOST_COMPOUNDS)? {
                self.add(&compound, &part.lang, 0.45 * part.weight, Basis::Compound, None);
            }
        }
        Ok(())
    }

    /// Adds the best few combinations of the words' own translations.
    pub fn add_word_by_word(&mut self, words: &[&[Alternative]], lang: &Lang) {
        let mut phrases = vec![(String::new(), 0.7)];
        for choices in words {
            let extend = |(start, weight): &(String, f32)| {
                let longer = |choice: &Alternative| {
                    (format!("{start} {}", choice.text), weight * choice.weight.sqrt())
                };
                choices.iter().map(longer).collect::<Vec<_>>()
            };
            phrases = phrases.iter().flat_map(extend).collect();
            phrases.sort_by(|a, b| b.1.total_cmp(&a.1));
            phrases.truncate(4);
        }
        for (text, weight) in phrases {
            self.add(text.trim(), lang, weight, Basis::WordByWord, None);
        }
    }

    pub fn heaviest(&self) -> f32 {
        self.all.iter().map(|one| one.weight).fold(0.0, f32::max)
    }

    pub fn into_sorted(mut self) -> Vec<Alternative> {
        self.all.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        self.all
    }
}
