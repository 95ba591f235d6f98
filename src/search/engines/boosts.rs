//! The boosts by which an engine's own BM25 comes near to that of a span's pooled alternatives.

use super::leaves::Leaf;
use crate::search::scoring::{SLOP, Scoring, idf};
use crate::term::words::is_unspaced;

/// One span's leaves, taken together.
pub(super) struct Pooled {
    heaviest: f32,
    /// What a match of the heaviest leaf counts, before its IDF.
    scale: f32,
    power: f32,
    /// The pooled share of the documents, as far as a harvest has counted them.
    pub share: f32,
}

impl Pooled {
    /// `leaves` must come heaviest first. `None` if there is none.
    pub fn new(leaves: &[&Leaf<'_>], boost: f32, scoring: &Scoring) -> Option<Pooled> {
        let known = leaves.iter().find(|leaf| leaf.share.is_some());
        let heaviest = known.or(leaves.first())?.alternative.weight.max(1e-6);
        let share = |leaf: &&Leaf<'_>| {
            Some((leaf.alternative.weight / heaviest).powf(scoring.document_power) * leaf.share?)
        };
        Some(Pooled {
            heaviest,
            scale: boost * heaviest.powf(scoring.sureness_power),
            // The engine's terms do not saturate together, so a share counts between its two powers.
            power: scoring.ceiling_power.midpoint(scoring.frequency_power),
            share: leaves.iter().filter_map(share).sum(),
        })
    }

    /// What a match of the leaf counts beside one of the heaviest.
    pub fn relative(&self, leaf: &Leaf<'_>) -> f32 {
        (leaf.alternative.weight / self.heaviest).powf(self.power)
    }

    /// What a match of the leaf counts, before its IDF.
    pub fn weight(&self, leaf: &Leaf<'_>) -> f32 {
        self.scale * self.relative(leaf)
    }

    /// The leaf's weight, with its own IDF traded for the pooled one.
    pub fn boost(&self, leaf: &Leaf<'_>) -> f32 {
        // An engine gives a phrase, and a word of several ideographs, the sum of its parts' IDFs.
        let text = &leaf.alternative.text;
        let parts = text.split(' ').count().max(text.chars().filter(|&c| is_unspaced(c)).count());
        let trade = match leaf.share {
            Some(share) if parts == 1 => idf(self.share.max(share)) / idf(share),
            _ => (parts as f32).sqrt().recip(),
        };
        self.weight(leaf) * trade
    }
}

/// Rounds a boost to three digits.
pub(super) fn rounded(boost: f32) -> f64 {
    format!("{boost:.2e}").parse().unwrap_or(0.0)
}

/// Lucene's slop for a phrase whose words may come in any order. Each word that moves costs two.
pub(super) fn loose_slop(phrase: &str) -> usize {
    SLOP as usize + 2 * phrase.matches(' ').count()
}
