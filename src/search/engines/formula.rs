//! An expansion as a Boolean formula, which each engine's query string only has to spell.

use super::boosts::Pooled;
use super::leaves::leaves_of;
use crate::search::expansion::{Alternative, Basis, Expansion};
use crate::search::scoring::{FALLBACK, idf};

/// A word that no document has. Engines drop a stop word from a query, along with any group that has
/// nothing else. With this word in it, such a group stays, and is false.
const NO_WORD: &str = "xxnowordxx";
/// PostgreSQL refuses a word of over 2 KB.
const LONGEST_TEXT: usize = 1000;
/// The texts that say that a thing is absent, or the opposite, are few, and each takes three clauses.
const MOST_OPPOSITES: usize = 12;
/// An engine with no IDF is misled by a span that this share of the documents have.
const COMMON: f32 = 0.25;

#[derive(Clone)]
pub(super) enum Formula {
    /// Words in a row, with no control character, backslash or double quote.
    Phrase(String),
    /// Such words close together, in any order.
    Near(String),
    /// Has at least one part.
    Any(Vec<Formula>),
    /// `all` has at least one part.
    All {
        all: Vec<Formula>,
        none: Vec<Formula>,
    },
    Boosted(Box<Formula>, f32),
}

impl Formula {
    pub fn nothing() -> Formula {
        Formula::Phrase(NO_WORD.to_owned())
    }

    pub fn boosted(self, boost: f32) -> Formula {
        Formula::Boosted(Box::new(self), boost)
    }

    /// `None` for a text with no word, which some parsers refuse.
    fn text(text: &str, is_loose: bool) -> Option<Formula> {
        let is_gap = |c: char| c.is_whitespace() || c.is_control() || "\\\"".contains(c);
        let words = text[..text.floor_char_boundary(LONGEST_TEXT)].split(is_gap);
        let words = Vec::from_iter(words.filter(|word| word.contains(char::is_alphanumeric)));
        match words.len() {
            0 => None,
            2.. if is_loose => Some(Formula::Near(words.join(" "))),
            _ => Some(Formula::Phrase(words.join(" "))),
        }
    }

    fn of(alternative: &Alternative) -> Option<Formula> {
        Formula::text(&alternative.text, alternative.basis == Basis::WordByWord)
    }

    /// Matches only if the engine keeps the first word. One that drops `ohne` would take
    /// `ohne Kapuze` for `Kapuze`.
    fn whole(alternative: &Alternative) -> Option<Formula> {
        let all = Formula::of(alternative)?;
        let first =
            alternative.text.split_once(' ').and_then(|(first, _)| Formula::text(first, false));
        let Some(first) = first else { return Some(all) };
        Some(Formula::All { all: vec![Formula::lasting([first]), all], none: Vec::new() })
    }

    /// Any of the parts, which is false if the engine drops them all.
    fn lasting(parts: impl IntoIterator<Item = Formula>) -> Formula {
        Formula::Any(parts.into_iter().chain([Formula::nothing()]).collect())
    }
}

/// One text that adds to a document's score.
pub(super) struct BoostedText {
    pub formula: Formula,
    /// For an engine that multiplies it by the text's own IDF.
    pub boost: f32,
}

impl Expansion {
    /// At most so many texts to search for. Each span's best comes first, and then those that are
    /// worth at least this share of the worthiest.
    pub(super) fn scored(&self, most: usize, least_worth: f32) -> Vec<BoostedText> {
        let (rarest, mut all) = (self.rarest(), Vec::new());
        let scale = if self.untranslated.is_empty() { 1.0 } else { FALLBACK };
        for (at, span) in self.wanted_spans() {
            let mut leaves = leaves_of((at, span));
            let mut formula: fn(&Alternative) -> _ = Formula::of;
            if !span.opposites.is_empty() {
                leaves.truncate(MOST_OPPOSITES);
                formula = Formula::whole;
            }
            let pooled = Pooled::new(&Vec::from_iter(&leaves), span.boost, &self.scoring);
            let Some(pooled) = pooled else { continue };
            for (rank, leaf) in leaves.iter().enumerate() {
                // About what a match adds to termbridge's own score.
                let worth = pooled.weight(leaf) * idf(pooled.share.max(rarest));
                let is_best = rank == 0 && pooled.share < COMMON;
                // An engine that stems finds each form in the same word, and adds up their scores.
                let boost = scale * pooled.boost(leaf) / (1 + leaf.forms.len()) as f32;
                let forms = [&leaf.alternative]
                    .into_iter()
                    .chain(&leaf.forms)
                    .filter_map(|form| formula(form));
                all.extend(forms.map(|formula| (is_best, worth, BoostedText { formula, boost })));
            }
        }
        let least = least_worth * all.iter().map(|&(_, worth, _)| worth).fold(0.0, f32::max);
        all.retain(|&(is_best, worth, _)| is_best || worth >= least);
        all.sort_by(|a, b| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)));
        let typed = self.untranslated.iter().filter_map(|text| Formula::text(text, false));
        let typed = typed.map(|formula| BoostedText { formula, boost: 1.0 });
        typed.chain(all.into_iter().map(|(.., scored)| scored)).take(most).collect()
    }

    /// The documents that have any of the `wanted` texts, and meet the query's signs.
    pub(super) fn formula(&self, mut wanted: Vec<Formula>) -> Formula {
        if wanted.is_empty() || self.required.iter().any(Vec::is_empty) {
            return Formula::nothing();
        }
        if self.required.is_empty() && self.exclusions.is_empty() {
            return Formula::Any(wanted);
        }
        // As in tantivy, a word that the engine drops is not required.
        let required =
            self.required.iter().map(|spans| self.any_of(spans)).filter(|any| !any.is_empty());
        let required = Vec::from_iter(required.map(|any| Formula::Any(any).boosted(0.0)));
        // A document that meets the requirements matches, though none of its texts is scored.
        wanted.extend(required.first().cloned());
        let all = [vec![Formula::lasting(wanted)], required].concat();
        let excluded = |groups: &Vec<Vec<usize>>| {
            let opposites = groups.iter().flatten().flat_map(|&at| &self.spans[at].opposites);
            Formula::All {
                all: groups.iter().map(|spans| Formula::lasting(self.any_of(spans))).collect(),
                none: opposites.filter_map(Formula::whole).take(MOST_OPPOSITES).collect(),
            }
        };
        Formula::All { all, none: self.exclusions.iter().map(excluded).collect() }
    }

    /// For each thing that the query wants absent, the documents that have it and do not deny it.
    pub(super) fn demoted(&self) -> Vec<Formula> {
        let negations = self.wanted_spans().filter(|(_, span)| !span.opposites.is_empty());
        let demoted = negations.map(|(_, span)| Formula::All {
            all: vec![Formula::lasting(
                span.opposites.iter().filter_map(Formula::of).take(MOST_OPPOSITES),
            )],
            none: span
                .alternatives
                .iter()
                .filter_map(Formula::whole)
                .take(MOST_OPPOSITES)
                .collect(),
        });
        demoted.collect()
    }

    fn any_of(&self, spans: &[usize]) -> Vec<Formula> {
        spans.iter().flat_map(|&at| &self.spans[at].alternatives).filter_map(Formula::of).collect()
    }
}
