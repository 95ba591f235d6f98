//! The probability that each of a term's target phrases is its translation.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::features::PhraseMeasures;
use super::shortlist::TermShortlist;
use super::target_phrases::TargetPhrase;
use crate::corpus::text::sentences::Text;
use crate::encode::Model;
use crate::rank::{Ranking, softmax_with_none};

/// A feature's weight is the first number, plus the second over the root of the term's segments:
/// counts say less, and the rest more, as segments get fewer.
type FeatureWeights = BTreeMap<String, [f32; 2]>;

/// The weights by the encoder's name, since cosines have no common scale. `benches/mining.py`
/// writes them.
static WEIGHTS: LazyLock<BTreeMap<String, FeatureWeights>> = LazyLock::new(|| {
    serde_json::from_str(include_str!("weights.json")).expect("every test of mining reads it")
});

pub(super) struct PhraseScorer<'a> {
    measures: PhraseMeasures<'a>,
    ranking: Ranking,
    with_vector: &'static FeatureWeights,
}

impl<'a> PhraseScorer<'a> {
    pub fn new(texts: &'a [Text; 2], model: &Model, ranking: Ranking) -> PhraseScorer<'a> {
        let own = model.encoder().and_then(|encoder| WEIGHTS.get(encoder.name()));
        let with_vector = own.unwrap_or(&WEIGHTS["other"]);
        PhraseScorer { measures: PhraseMeasures::new(texts), ranking, with_vector }
    }

    /// Each phrase with its share, best first. What they leave of 1 is for "none of these".
    pub fn rank<'b>(&self, list: &'b TermShortlist) -> Vec<(&'b TargetPhrase, f32)> {
        let shares = self.shares(list);
        let sums = if self.ranking == Ranking::Auto { list.sums() } else { None };
        let scores = sums.as_ref().unwrap_or(&shares);
        let mut order: Vec<usize> = (0..shares.len()).collect();
        order.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
        order.into_iter().map(|at| (&list.phrases[at], shares[at])).collect()
    }

    fn shares(&self, list: &TermShortlist) -> Vec<f32> {
        let scores = list.phrases.iter().map(|phrase| phrase.similarity);
        let mut shares = match self.ranking {
            Ranking::Auto => self.fitted_log_odds(list),
            Ranking::Cosine => scores.map(|cosine| 15.0 * (cosine - 0.6)).collect(),
            Ranking::Csls => scores.map(|csls| 10.0 * (csls + 0.1)).collect(),
            Ranking::Isf => scores.map(|isf| 0.5 * isf + 2.0).collect(),
        };
        softmax_with_none(&mut shares);
        shares
    }

    fn fitted_log_odds(&self, list: &TermShortlist) -> Vec<f32> {
        let weights = if list.has_vector { self.with_vector } else { &WEIGHTS["none"] };
        let scarcity = (list.segments.count as f32).sqrt().recip();
        let weigh = |&(name, value): &(&str, f32)| {
            weights.get(name).map(|[always, if_scarce]| (always + if_scarce * scarcity) * value)
        };
        let features = self.measures.features(list);
        features.iter().map(|own| own.iter().filter_map(weigh).sum()).collect()
    }
}
