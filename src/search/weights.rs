//! From the hits for a span to its weighted alternatives.

use super::{Alternative, Basis};
use crate::error::Result;
use crate::index::{Answer, Hit, Origin, Pair};
use crate::term::key::{self, Keys};
use crate::term::{Lang, Status};

/// A term of a list is searched for from this confidence on.
const CONFIDENT: f32 = 0.1;
const MOST_COMPOUNDS: usize = 8;
/// The languages that write compounds as one word. Elsewhere a word inside another is an accident.
const COMPOUNDING: &str = "af da de et fi fo fy hu is ja ko lb nb nl nn no sv th zh";

/// How a host's own words and titles are weighed. Their confidence will not do: it is shared among
/// inflections and synonyms, each of which is worth finding.
struct Taste {
    /// How fast the weight falls with the cosine.
    sharpness: f32,
    /// How much likelier a term is for being common, as a power of its share of the documents.
    commonness: f32,
    /// The log of how much likelier it is for having several words.
    length: f32,
    most: usize,
    least_weight: f32,
}

const FOR_A_WORD: Taste =
    Taste { sharpness: 8.0, commonness: 0.25, length: 0.0, most: 20, least_weight: 0.1 };
const FOR_A_RUN: Taste =
    Taste { sharpness: 18.0, commonness: 0.0, length: 2.0, most: 8, least_weight: 0.03 };

fn compounds(lang: &Lang) -> bool {
    COMPOUNDING.split(' ').any(|code| code == lang.language())
}

/// What is being translated.
#[derive(Clone, Copy)]
pub(super) struct Asked<'a> {
    pub text: &'a str,
    pub lang: &'a Lang,
    pub is_run: bool,
    /// Whether a wrong alternative would exclude a document or match a quoted phrase.
    pub is_strict: bool,
    /// Without them, a host's word is near only by its spelling, which is mostly an accident.
    pub has_vectors: bool,
}

#[derive(Default)]
pub(super) struct Alternatives(pub Vec<Alternative>);

impl Alternatives {
    pub fn of(asked: Asked<'_>, answer: &Answer) -> Alternatives {
        let mut all = Alternatives::default();
        let (approved, suggested): (Vec<&Hit>, Vec<&Hit>) =
            answer.iter().partition(|hit| hit.origin() == Origin::Approved);
        for hit in &approved {
            let weight = |status| {
                hit.confidence()
                    * if matches!(status, Some(Status::Deprecated | Status::Forbidden)) {
                        0.8
                    } else {
                        1.0
                    }
            };
            all.add(hit.term(), hit.lang(), weight(hit.status()), Basis::Approved);
            // Documents use forbidden terms too.
            let terms = hit.concept().into_iter().flat_map(|concept| concept.terms());
            for term in terms.filter(|term| term.is_forbidden() && hit.lang().accepts(term.lang()))
            {
                all.add(term.text(), term.lang(), weight(term.status()), Basis::Approved);
            }
        }

        let least = if asked.is_strict { 3.0 * CONFIDENT } else { CONFIDENT };
        for hit in suggested.iter().filter(|hit| hit.rarity.is_none() && hit.confidence() >= least)
        {
            all.add(
                hit.term(),
                hit.lang(),
                0.9 * hit.confidence().sqrt() * asked.share_of(hit),
                Basis::Suggested,
            );
        }
        for (weight, hit) in weigh_harvested(asked, &suggested, !approved.is_empty()) {
            all.add(hit.term(), hit.lang(), weight, Basis::Suggested).rarity = hit.rarity;
        }
        all
    }

    /// Keeps the heavier of two that are spelt alike.
    pub fn add(&mut self, text: &str, lang: &Lang, weight: f32, basis: Basis) -> &mut Alternative {
        let new =
            Alternative { text: text.to_owned(), lang: lang.clone(), weight, basis, rarity: None };
        let folded = key::folded(text, lang);
        let at = self
            .0
            .iter()
            .position(|held| key::folded(&held.text, lang) == folded)
            .unwrap_or(self.0.len());
        match self.0.get_mut(at) {
            Some(held) if held.weight < weight => {
                *held = Alternative { rarity: held.rarity, ..new }
            }
            Some(_) => {}
            None => self.0.push(new),
        }
        &mut self.0[at]
    }

    pub fn add_compounds(&mut self, pair: &Pair) -> Result<()> {
        self.sort();
        let parts = self.0.iter().filter(|held| {
            compounds(pair.target()) && held.weight >= 0.5 && !held.text.contains(' ')
        });
        for part in parts.take(2).cloned().collect::<Vec<_>>() {
            for compound in pair.compounds(&part.text, MOST_COMPOUNDS)? {
                self.add(&compound, &part.lang, 0.45 * part.weight, Basis::Compound);
            }
        }
        Ok(())
    }

    /// Adds the best few combinations of the words' own translations.
    pub fn add_word_by_word(&mut self, words: &[&Alternatives], lang: &Lang) {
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
        for (text, weight) in phrases {
            self.add(text.trim(), lang, weight, Basis::WordByWord);
        }
    }

    pub fn sort(&mut self) {
        self.0.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    }
}

impl Asked<'_> {
    /// One word for several mostly translates a part of them, unless it can be a compound.
    fn share_of(self, hit: &Hit) -> f32 {
        match !self.is_run || hit.term().contains(' ') {
            true => 1.0,
            false
                if compounds(hit.lang())
                    && !hit.term().contains(crate::term::words::is_unspaced) =>
            {
                0.25
            }
            false => 0.08,
        }
    }
}

fn weigh_harvested<'a>(
    asked: Asked<'_>,
    suggested: &[&'a Hit],
    has_approved: bool,
) -> Vec<(f32, &'a Hit)> {
    let taste = if asked.is_run { FOR_A_RUN } else { FOR_A_WORD };
    // Documents quote the query's language. Such a word is nearest of all, and must not set the bar.
    let own = Keys::new(asked.text, asked.lang).stemmed;
    let mut by_cosine = suggested.to_vec();
    by_cosine.retain(|hit| asked.has_vectors || hit.confidence() >= CONFIDENT);
    by_cosine.sort_by(|a, b| b.similarity.total_cmp(&a.similarity));
    let bar = by_cosine
        .iter()
        .find(|hit| Keys::new(hit.term(), asked.lang).stemmed != own)
        .map_or(1.0, |hit| hit.similarity);

    let log_weight = |hit: &'a Hit| {
        let halvings = f32::from(hit.rarity?) * std::f32::consts::LN_2;
        let length = if hit.term().contains(' ') { taste.length } else { 0.0 };
        Some((
            taste.sharpness * hit.similarity.min(bar) - taste.commonness * halvings + length,
            hit,
        ))
    };
    let mut weighed: Vec<(f32, &Hit)> = by_cosine.into_iter().filter_map(log_weight).collect();
    weighed.sort_by(|a, b| b.0.total_cmp(&a.0));
    weighed.truncate(taste.most);

    // The chance that any of them is right. It is low for a name.
    let total: f32 = suggested.iter().map(|hit| hit.confidence()).sum();
    let sureness = if has_approved { total.sqrt() } else { 0.9 * (total / 0.2).min(1.0).sqrt() };
    let best = weighed.first().map_or(0.0, |&(best, _)| best);
    weighed.iter_mut().for_each(|(weight, hit)| {
        *weight = sureness * (*weight - best).exp() * asked.share_of(hit)
    });
    weighed.retain(|&(weight, hit)| match (asked.is_strict, asked.is_run) {
        (true, true) => hit.confidence() >= 3.0 * CONFIDENT,
        (true, false) => weight >= 0.7,
        (false, _) => weight >= taste.least_weight,
    });
    weighed
}
