//! Features to odds, by small networks whose weights `termbridge-fit` makes.

use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Serialize};

use super::features::catalogue::{Feature, Features};
use crate::math::{Perceptron, read_weights};

pub(crate) type RankingNetwork = Perceptron<Feature>;

impl RankingNetwork {
    pub fn log_odds(&self, features: &Features) -> f32 {
        self.evaluate(&features.0)
    }
}

/// Each network gives the log of a candidate's odds against there being no translation, at the
/// usual overlap.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct RankingModel {
    /// Reads the features that any pair has.
    pub plain: RankingNetwork,
    /// Reads the learned features too, and gives the odds that would hold if no other term competed.
    pub learned: RankingNetwork,
    /// Reads the finalists' features too, and corrects their odds.
    pub contrast: RankingNetwork,
    /// Reads the setting too, and calibrates the odds that are left after the assignment.
    pub assignment: RankingNetwork,
}

impl RankingModel {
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
pub(crate) struct RankingModels {
    pub vectors: RankingModel,
    pub spelling: RankingModel,
}

impl RankingModels {
    pub fn fitted() -> Arc<RankingModels> {
        static FITTED: LazyLock<Arc<RankingModels>> = LazyLock::new(|| {
            Arc::new(read_weights(include_str!("weights.json"), "TERMBRIDGE_RANKING_WEIGHTS"))
        });
        FITTED.clone()
    }

    /// Tells these weights from others. Answers that other weights ranked do not hold.
    pub fn checksum(&self) -> u32 {
        let networks = [&self.vectors, &self.spelling]
            .into_iter()
            .flat_map(|model| [&model.plain, &model.learned, &model.contrast, &model.assignment]);
        // Any fit changes the last layers, and they are few enough to sum at each lookup.
        let outputs = networks.flat_map(|network| network.outputs);
        outputs.fold(0, |sum, weight| weight.to_bits().wrapping_add(sum))
    }
}

/// Turns log-odds into probabilities, which leave a share for "none of these".
pub(crate) fn softmax_with_none(log_odds: &mut [f32]) {
    let highest = log_odds.iter().copied().fold(0.0, f32::max);
    log_odds.iter_mut().for_each(|odds| *odds = (*odds - highest).exp());
    let total = (-highest).exp() + log_odds.iter().sum::<f32>();
    log_odds.iter_mut().for_each(|odds| *odds /= total);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rank::tests::{assert_near, echo, features};

    #[test]
    fn the_first_unit_is_linear_and_the_others_are_cut_at_zero() {
        let mut network = RankingNetwork::zeros(2);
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
        let reranker = RankingModel { plain, learned, contrast, assignment };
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
        let read: RankingNetwork = serde_json::from_value(json.clone()).unwrap();
        assert_eq!(read.rows, echo(Feature::Spelling).rows);
        json["features"]["Unheard"] = json["biases"].clone();
        assert!(serde_json::from_value::<RankingNetwork>(json).is_err());
    }

    #[test]
    fn each_fitted_network_reads_the_features_up_to_its_own_group() {
        use Feature::*;
        let RankingModel { plain, learned, contrast, assignment } =
            &RankingModels::fitted().vectors;
        assert_eq!(
            [plain, learned, contrast, assignment].map(|network| network.rows.len()),
            [
                Adapted as usize,
                QueryWordsMatched as usize,
                CompetingOdds as usize,
                Feature::NAMES.len()
            ]
        );
    }
}
