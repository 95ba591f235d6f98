//! An expansion as a Boolean formula, which each engine's query string only has to spell.

use super::boosts::Pooled;
use super::leaves::{Leaf, leaves_of};
use crate::search::expansion::{Alternative, Basis, Expansion, Span};
use crate::search::scoring::{FALLBACK, idf};

/// A word that no document has. Engines drop a stop word from a query, along with any group that has
/// nothing else. With this word in it, such a group stays, and is false.
const NO_WORD: &str = "xxnowordxx";
/// PostgreSQL refuses a word of over 2 KB.
const LONGEST_TEXT: usize = 1000;
/// The texts that say that a thing is absent, or the opposite. All negations share them, since each
/// takes three clauses.
const MOST_OPPOSITES: usize = 12;
/// The same for the texts of required words.
const MOST_REQUIRED: usize = 48;
/// An engine with no IDF is misled by a span that this share of the documents have.
const COMMON: f32 = 0.25;

#[derive(Clone)]
pub(super) enum Formula {
    /// Words in a row, with no control character, backslash or double quote. Nor has it a brace, since
    /// Solr replaces `${name}` even inside quotes.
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
        let is_gap = |c: char| c.is_whitespace() || c.is_control() || "\\\"{}".contains(c);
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
    /// About what a match adds to termbridge's own score.
    worth: f32,
    /// Whether the text is its span's best, which is sent however little the span is worth.
    leads: bool,
}

impl Expansion {
    /// At most so many texts to search for. Each span's best comes first, and then those that are
    /// worth at least this share of the worthiest.
    pub(super) fn scored(&self, most: usize, least_worth: f32) -> Vec<BoostedText> {
        let mut all = Vec::from_iter(self.wanted_spans().flat_map(|span| self.texts_of(span)));
        let leading = all.iter().filter(|one| one.leads).map(|one| one.worth);
        let least = least_worth * leading.fold(0.0, f32::max);
        all.retain(|one| one.leads || one.worth >= least);
        all.sort_by(|a, b| b.leads.cmp(&a.leads).then(b.worth.total_cmp(&a.worth)));
        let typed = self.untranslated.iter().filter_map(|text| Formula::text(text, false));
        let typed =
            typed.map(|formula| BoostedText { formula, boost: 1.0, worth: 0.0, leads: true });
        typed.chain(all).take(most).collect()
    }

    fn texts_of(&self, (at, span): (usize, &Span)) -> Vec<BoostedText> {
        let (mut leaves, mut texts) = (leaves_of((at, span)), Vec::new());
        if span.is_negation() {
            leaves.truncate(self.opposites_each());
        }
        let Some(pooled) = Pooled::new(&Vec::from_iter(&leaves), span.boost, &self.scoring) else {
            return texts;
        };
        let scale = if self.untranslated.is_empty() { 1.0 } else { FALLBACK };
        // The heaviest may be the query's own word, which no document has.
        let is_there =
            |leaf: &Leaf<'_>| leaf.share.is_some() || leaf.alternative.basis == Basis::Approved;
        let best = leaves.iter().position(is_there).unwrap_or(0);
        let rarity = idf(pooled.share.max(self.rarest()));
        for (rank, leaf) in leaves.iter().enumerate() {
            // An engine that stems finds each form in the same word, and adds up their scores.
            let boost = scale * pooled.boost(leaf) / (1 + leaf.forms.len()) as f32;
            for (place, form) in [&leaf.alternative].into_iter().chain(&leaf.forms).enumerate() {
                let formula =
                    if span.is_negation() { Formula::whole(form) } else { Formula::of(form) };
                let (worth, leads) = (
                    pooled.weight(leaf) * rarity,
                    (rank, place) == (best, 0) && pooled.share < COMMON,
                );
                texts.extend(formula.map(|formula| BoostedText { formula, boost, worth, leads }));
            }
        }
        texts
    }

    /// The documents that have any of the `wanted` texts, and meet the query's signs.
    pub(super) fn formula(&self, mut wanted: Vec<Formula>) -> Formula {
        if wanted.is_empty() || self.required.iter().any(Vec::is_empty) {
            return Formula::nothing();
        }
        if self.required.is_empty() && self.exclusions.is_empty() {
            return Formula::Any(wanted);
        }
        // As in tantivy, a word that the engine drops is not required. So no such group is `lasting`.
        let each = (MOST_REQUIRED / self.required.len().max(1)).max(2);
        let required = self.required.iter().map(|spans| self.heaviest_of(spans, each));
        let required = Vec::from_iter(required.filter(|any| !any.is_empty()).map(Formula::Any));
        // A document that meets the requirements matches, though none of its texts is scored.
        wanted.extend(required.first().cloned());
        let excluded = |groups: &Vec<Vec<usize>>| {
            let any = |spans: &Vec<usize>| Formula::lasting(self.heaviest_of(spans, usize::MAX));
            let opposites = groups.iter().flatten().flat_map(|&at| &self.spans[at].opposites);
            Formula::All {
                all: groups.iter().map(any).collect(),
                none: opposites.filter_map(Formula::whole).take(self.opposites_each()).collect(),
            }
        };
        Formula::All {
            all: [vec![Formula::lasting(wanted)], required].concat(),
            none: self.exclusions.iter().map(excluded).collect(),
        }
    }

    /// For each thing that the query wants absent, the documents that have it and do not deny it.
    pub(super) fn demoted(&self) -> Vec<Formula> {
        let each = self.opposites_each();
        let demoted = |(_, span): (usize, &Span)| Formula::All {
            all: vec![Formula::lasting(span.opposites.iter().filter_map(Formula::of).take(each))],
            none: span.alternatives.iter().filter_map(Formula::whole).take(each).collect(),
        };
        self.wanted_spans().filter(|(_, span)| span.is_negation()).map(demoted).collect()
    }

    fn opposites_each(&self) -> usize {
        let negations = self.spans.iter().filter(|span| !span.opposites.is_empty());
        (MOST_OPPOSITES / negations.count().max(1)).max(1)
    }

    fn heaviest_of(&self, spans: &[usize], most: usize) -> Vec<Formula> {
        let mut all = Vec::from_iter(spans.iter().flat_map(|&at| &self.spans[at].alternatives));
        all.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        all.into_iter().filter_map(Formula::of).take(most).collect()
    }
}
