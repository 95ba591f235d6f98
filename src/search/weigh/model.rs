//! The fitted model of search. `termbridge-fit search` makes its weights.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::math::{LARGE_ENCODER, Perceptron, logistic, read_weights};
use crate::search::features::{SearchFeature, SearchFeatures};
use crate::search::scoring::Scoring;

/// Encoders differ in how far their vectors can be trusted, and the large ones are the better.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct SearchModels {
    pub large: SearchModel,
    /// Also serves an index with no encoder.
    pub small: SearchModel,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct SearchModel {
    /// Their mean is the log-odds that a candidate is a right translation, or that a guess was meant.
    /// One network alone depends too much on where its training started.
    pub candidate: Vec<Perceptron<SearchFeature>>,
    /// Gives the log of what a span counts for in its query.
    pub boost: Perceptron<SearchFeature>,
    /// Gives what a word adds to the log-odds that its query is in the documents' language.
    pub language: Perceptron<SearchFeature>,
    pub scoring: Scoring,
}

/// The bound on the log of a boost, which features far from the fitted ones could pass.
pub(crate) const MOST_LOG_BOOST: f32 = 3.0;

impl SearchModel {
    /// The model for an encoder with vectors of so many dimensions.
    pub fn fitted(dimensions: usize) -> &'static SearchModel {
        static FITTED: LazyLock<SearchModels> = LazyLock::new(|| {
            read_weights(include_str!("weights.json"), "TERMBRIDGE_SEARCH_WEIGHTS")
        });
        if dimensions >= LARGE_ENCODER { &FITTED.large } else { &FITTED.small }
    }

    pub fn log_odds(&self, candidate: &SearchFeatures) -> f32 {
        let each = self.candidate.iter().map(|network| network.evaluate(&candidate.0));
        each.sum::<f32>() / self.candidate.len() as f32
    }

    pub fn probability(&self, candidate: &SearchFeatures) -> f32 {
        logistic(self.log_odds(candidate))
    }

    pub fn boost(&self, span: &SearchFeatures) -> f32 {
        self.boost.evaluate(&span.0).clamp(-MOST_LOG_BOOST, MOST_LOG_BOOST).exp()
    }
}
