//! Features to odds, by small networks whose weights `termbridge-fit` makes.

use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Serialize};

use super::features::catalogue::{Feature, Features};

pub(crate) const HIDDEN: usize = 32;

/// A network of one hidden layer beside a linear term. It reads as many features as it has rows.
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rank::tests::{assert_near, echo, features};

    #[test]
    fn the_first_unit_is_linear_and_the_others_are_cut_at_zero() {
        let mut network = Perceptron { rows: vec![[0.0; HIDDEN]; 2], ..Perceptron::default() };
        network.rows[0][..3].copy_from_slice(&[-1.0, 2.0, -3.0]);
        network.rows[1][..3].copy_from_slice(&[0.5, 1.0, 1.0]);
        network.biases[..3].copy_from_slice(&[0.25, 1.0, 0.0]);
        network.outputs[..3].copy_from_slice(&[2.0, 3.0, 100.0]);
        // The network has no row for the third feature.
        let units = network.activations(&[3.0, 4.0, 50.0]);
        assert_eq!(units[..3], [-0.75, 11.0, 0.0]);
        assert_eq!(network.output(&units), 31.5);
    }

    #[test]
    fn odds_become_probabilities_beside_odds_of_one_for_no_translation() {
        let mut log_odds = [6f32.ln(), 3f32.ln(), -200.0];
        softmax_with_none(&mut log_odds);
        assert_near(log_odds, [0.6, 0.3, 0.0]);
        let mut huge = [500.0, 500.0];
        softmax_with_none(&mut huge);
        assert_eq!(huge, [0.5, 0.5]);
    }

    #[test]
    fn each_network_corrects_the_odds_of_those_before_it() {
        use Feature::*;
        let [plain, learned, contrast, assignment] =
            [Similarity, Adapted, WordsMatched, Lead].map(echo);
        let reranker = Reranker { plain, learned, contrast, assignment };
        let mut candidate =
            features(&[(Adapted, 2.0), (WordsMatched, 3.0), (Odds, 7.0), (Lead, 4.0)]);
        assert_eq!(reranker.before_assignment(&candidate), 2.0);
        candidate[HasWords] = 1.0;
        assert_eq!(reranker.before_assignment(&candidate), 5.0);
        assert_eq!(reranker.final_log_odds(&candidate), 11.0);
    }

    #[test]
    fn weights_go_by_the_names_of_their_features() {
        let mut json = serde_json::to_value(echo(Feature::Spelling)).unwrap();
        assert_eq!(json["features"]["Spelling"][0], 1.0);
        json["features"].as_object_mut().unwrap().remove("Similarity").unwrap();
        let read: Perceptron = serde_json::from_value(json.clone()).unwrap();
        assert_eq!(read.rows, echo(Feature::Spelling).rows);
        json["features"]["Unheard"] = json["biases"].clone();
        assert!(serde_json::from_value::<Perceptron>(json).is_err());
    }

    #[test]
    fn each_fitted_network_reads_the_features_up_to_its_own_group() {
        use Feature::*;
        let Reranker { plain, learned, contrast, assignment } = &Rerankers::fitted().vectors;
        assert_eq!(
            [plain, learned, contrast, assignment].map(|network| network.rows.len()),
            [
                Adapted as usize,
                QueryWordsMatched as usize,
                CompetingOdds as usize,
                TrainingPairs as usize
            ]
        );
    }
}
