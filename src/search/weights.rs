//! From the hits for a span to its weighted alternatives.

use super::{Alternative, Basis, knob};
use crate::error::Result;
use crate::index::{Answer, Hit, Origin, Pair};
use crate::term::{Lang, Status, key};

/// At this weight an alternative is sure enough to exclude a document, or to stand for several words.
pub(super) const SURE: f32 = 0.5;
const MOST_COMPOUNDS: usize = 8;
/// The languages that write compounds as one word. Elsewhere a word inside another is an accident.
const COMPOUNDING: &str = "af da de et fi fo fy hu is ja ko lb nb nl nn no sv th zh";

pub(super) struct Alternatives(pub Vec<Alternative>);

impl Alternatives {
    pub fn of(answer: &Answer, is_run: bool) -> Alternatives {
        let (approved, suggested): (Vec<&Hit>, Vec<&Hit>) =
            answer.iter().partition(|hit| hit.origin() == Origin::Approved);
        let mut all = Alternatives(Vec::new());
        for hit in &approved {
            let weight =
                |status| hit.confidence() * if Status::precedence(status) < 3 { 1.0 } else { 0.8 };
            all.add(hit.term(), hit.lang(), weight(hit.status()), Basis::Approved);
            // Documents use forbidden terms too.
            let terms = hit.concept().into_iter().flat_map(|concept| concept.terms());
            for term in terms.filter(|term| term.is_forbidden() && hit.lang().accepts(term.lang()))
            {
                all.add(term.text(), term.lang(), weight(term.status()), Basis::Approved);
            }
        }

        // Inflections and synonyms share one probability, though each is worth finding. So the
        // sum says how sure the span is, and a share counts for more than its size.
        let total: f32 = suggested.iter().map(|hit| hit.confidence()).sum();
        let best = suggested.iter().map(|hit| hit.confidence()).fold(f32::MIN_POSITIVE, f32::max);
        let sureness = match (is_run, approved.is_empty()) {
            (true, _) => total.powf(knob("RS", 1.0)),
            (false, true) => total.powf(knob("WS", 0.25)),
            (false, false) => total.sqrt(),
        };
        for hit in suggested {
            let weight = 0.9
                * sureness
                * (hit.confidence() / best).powf(if is_run {
                    knob("RG", 1.0)
                } else {
                    knob("WG", 0.4)
                });
            if weight >= if is_run { knob("RL", 0.15) } else { knob("WL", 0.1) } {
                all.add(hit.term(), hit.lang(), weight, Basis::Suggested);
            }
        }
        all
    }

    /// Keeps the heavier of two that are spelt alike.
    pub fn add(&mut self, text: &str, lang: &Lang, weight: f32, basis: Basis) {
        let new = Alternative { text: text.to_owned(), lang: lang.clone(), weight, basis };
        let folded = key::folded(text, lang);
        match self.0.iter_mut().find(|held| key::folded(&held.text, lang) == folded) {
            Some(held) if held.weight < weight => *held = new,
            Some(_) => {}
            None => self.0.push(new),
        }
    }

    pub fn add_compounds(&mut self, pair: &Pair) -> Result<()> {
        if !COMPOUNDING.split(' ').any(|code| code == pair.target().language()) {
            return Ok(());
        }
        let sure = self.0.iter().filter(|held| held.weight >= SURE && !held.text.contains(' '));
        for part in sure.take(2).cloned().collect::<Vec<_>>() {
            for compound in pair.compounds(&part.text, MOST_COMPOUNDS)? {
                self.add(&compound, &part.lang, 0.45 * part.weight, Basis::Compound);
            }
        }
        Ok(())
    }

    /// Adds the best few combinations of the words' own translations.
    pub fn add_word_by_word(&mut self, words: &[Alternatives], lang: &Lang) {
        let mut phrases = vec![(String::new(), 0.7)];
        for Alternatives(choices) in words {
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
        phrases
            .iter()
            .for_each(|(text, weight)| self.add(text.trim(), lang, *weight, Basis::WordByWord));
    }

    pub fn heaviest_first(mut self) -> Vec<Alternative> {
        self.0.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        self.0
    }
}
