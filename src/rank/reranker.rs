//! Features to odds, by small networks whose weights `termbridge-fit` makes.

use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Serialize};

use super::features::catalogue::{Feature, Features};

pub(crate) const HIDDEN: usize = 32;

/// One hidden layer beside a linear term. It reads as many features as it has rows.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Perceptron {
    #[serde(rename = "features", with = "named_rows")]
    pub rows: Vec<[f32; HIDDEN]>,
    pub biases: [f32; HIDDEN],
    pub outputs: [f32; HIDDEN],
}

impl Perceptron {
    /// The hidden layer. Its first unit is the linear one.
    pub fn activations(&self, features: &[f32]) -> [f32; HIDDEN] {
        let mut sums = self.biases;
        for (row, feature) in self.rows.iter().zip(features) {
            sums.iter_mut().zip(row).for_each(|(sum, weight)| *sum += weight * feature);
        }
        sums[1..].iter_mut().for_each(|sum| *sum = sum.max(0.0));
        sums
    }

    pub fn output(&self, activations: &[f32; HIDDEN]) -> f32 {
        activations.iter().zip(&self.outputs).map(|(unit, weight)| unit * weight).sum()
    }

    pub fn log_odds(&self, features: &Features) -> f32 {
        self.output(&self.activations(&features.0))
    }
}

/// Each network gives the log of a candidate's odds against there being no translation, at the
/// usual overlap.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Reranker {
    /// Reads the features that any pair has.
    pub plain: Perceptron,
    /// Reads the learned features too, and gives the odds that would hold if no other term competed.
    pub learned: Perceptron,
    /// Reads the finalists' features too, and corrects their odds.
    pub contrast: Perceptron,
    /// Reads every feature, and corrects the odds that are left after the assignment.
    pub assignment: Perceptron,
}

impl Reranker {
    /// The log-odds of a learned pair's candidate, before the assignment and at the usual overlap.
    pub fn before_assignment(&self, features: &Features) -> f32 {
        let has_words = features[Feature::HasWords] > 0.0;
        self.learned.log_odds(features)
            + if has_words { self.contrast.log_odds(features) } else { 0.0 }
    }

    pub fn final_log_odds(&self, features: &Features) -> f32 {
        features[Feature::Odds] + self.assignment.log_odds(features)
    }
}

/// A reranker for phrases that have a vector, and one for those that have only their spelling.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Rerankers {
    pub vectors: Reranker,
    pub spelling: Reranker,
}

impl Rerankers {
    pub fn fitted() -> Arc<Rerankers> {
        static FITTED: LazyLock<Arc<Rerankers>> = LazyLock::new(|| {
            Arc::new(
                serde_json::from_str(include_str!("weights.json")).expect("every test reads it"),
            )
        });
        FITTED.clone()
    }
}

/// Turns log-odds into probabilities, which leave a share for "none of these".
pub(crate) fn softmax_with_none(log_odds: &mut [f32]) {
    let highest = log_odds.iter().copied().fold(0.0, f32::max);
    log_odds.iter_mut().for_each(|odds| *odds = (*odds - highest).exp());
    let total = (-highest).exp() + log_odds.iter().sum::<f32>();
    log_odds.iter_mut().for_each(|odds| *odds /= total);
}

/// Each row of weights under the name of its feature. A feature that is new has no effect until the
/// weights are fitted again.
mod named_rows {
    use std::collections::BTreeMap;

    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    use super::{Feature, HIDDEN};

    pub fn serialize<S: Serializer>(rows: &[[f32; HIDDEN]], out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(Feature::KEYS.iter().zip(rows))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(json: D) -> Result<Vec<[f32; HIDDEN]>, D::Error> {
        let mut rows = Vec::new();
        for (key, row) in BTreeMap::<String, [f32; HIDDEN]>::deserialize(json)? {
            let at = Feature::KEYS.iter().position(|known| *known == key);
            let at = at.ok_or_else(|| Error::unknown_field(&key, Feature::KEYS))?;
            rows.resize(rows.len().max(at + 1), [0.0; HIDDEN]);
            rows[at] = row;
        }
        Ok(rows)
    }
}
