//! Trains the model of search to rank well, and to give weights that are probabilities.

use rayon::prelude::*;

use super::examples::{CandidateExample, SearchExample};
use super::loss::{ScoreInputs, ranking_loss};
use super::queries::QueryKind;
use crate::math::descent::{Adam, Descent};
use crate::math::{Perceptron, logistic};
use crate::search::features::SearchFeature::{self, HostSize, IsGuess, IsOwn, Known};
use crate::search::scoring::Scoring;
use crate::search::weigh::model::{MOST_LOG_BOOST, SearchModel};

const NETWORKS: u64 = 3;
const EPOCHS: usize = 3;
const BATCH: usize = 128;

/// BM25 as tantivy has it, with each share counted as it is.
const FIRST_SCORING: Scoring = Scoring {
    document_power: 1.0,
    frequency_power: 1.0,
    ceiling_power: 0.5,
    sureness_power: 0.5,
    word_k1: 1.2,
    phrase_k1: 1.2,
    b_log_odds: 1.0,
    b_slope: 0.0,
};

/// What a candidate's label counts, beside the ranking of a query.
fn emphasis(candidate: &CandidateExample, kind: QueryKind, is_large: bool) -> f32 {
    let [is_guess, is_own] = [IsGuess, IsOwn].map(|feature| candidate.features[feature] > 0.0);
    match kind {
        // The labels come from the same dictionaries, so they would call every sense right.
        QueryKind::Judged if candidate.features[Known] > 0.0 => 0.0,
        // A dictionary knows nothing of a word's context, so there the ranking teaches most. With a
        // small encoder, it would make weights too heavy.
        QueryKind::Judged if !is_guess => {
            if is_large {
                0.0003
            } else {
                0.005
            }
        }
        // Visitors misspell more often than the tasks use rare words that look like typos.
        QueryKind::Misspelt if is_guess => 0.6,
        // A word has many candidates, and only one spelling of its own and a few that may be meant.
        _ if is_guess || is_own => 0.15,
        QueryKind::Word | QueryKind::Excluded => 0.025,
        _ => 0.003,
    }
}

struct Training {
    candidate: Descent<SearchFeature>,
    boost: Descent<SearchFeature>,
    language: Descent<SearchFeature>,
    scoring: Scoring,
    scoring_slopes: Scoring,
}

/// Trains the model for a large encoder, or for a small one.
pub(super) fn train(examples: &[&SearchExample], is_large: bool) -> SearchModel {
    let mut all: Vec<SearchModel> =
        (0..NETWORKS).into_par_iter().map(|seed| train_once(examples, is_large, seed)).collect();
    let mut model = all.remove(0);
    for (count, mut other) in (2u8..).zip(all) {
        model.candidate.append(&mut other.candidate);
        let parameters = model.scoring.parameters().into_iter().zip(other.scoring.parameters());
        parameters.for_each(|(mean, other)| *mean += (*other - *mean) / f32::from(count));
    }
    calibrate(&mut model, examples);
    model
        .candidate
        .iter_mut()
        .chain([&mut model.boost, &mut model.language])
        .for_each(Perceptron::round);
    model
}

fn train_once(examples: &[&SearchExample], is_large: bool, seed: u64) -> SearchModel {
    let spans = || examples.iter().flat_map(|example| &example.spans);
    let of_spans: Vec<&[f32]> = spans().map(|span| &span.features.0[..]).collect();
    let candidates =
        spans().flat_map(|span| &span.candidates).filter(|one| one.settled.is_none()).step_by(23);
    let of_candidates: Vec<&[f32]> =
        candidates.map(|candidate| &candidate.features.0[..]).collect();
    let (mut rng, steps) =
        (fastrand::Rng::with_seed(seed), EPOCHS * examples.len().div_ceil(BATCH));
    let mut training = Training {
        candidate: Descent::new(&of_candidates, SearchFeature::NAMES.len(), steps, &mut rng),
        boost: Descent::new(&of_spans, HostSize as usize, steps, &mut rng),
        language: Descent::new(&of_spans, IsOwn as usize, steps, &mut rng),
        scoring: FIRST_SCORING,
        scoring_slopes: Scoring::default(),
    };
    let (mut order, mut adam) = (examples.to_vec(), Adam::new(steps));
    for _ in 0..EPOCHS {
        rng.shuffle(&mut order);
        for batch in order.chunks(BATCH) {
            for example in batch {
                training.learn_weights(example, is_large);
                training.learn_language(example);
            }
            let Training { candidate, boost, language, scoring, scoring_slopes } = &mut training;
            [candidate, boost, language].into_iter().for_each(Descent::step);
            adam.step(
                scoring.parameters().into_iter(),
                scoring_slopes.parameters().into_iter().map(std::mem::take),
                0.0,
            );
        }
    }
    let Training { candidate, boost, language, scoring, .. } = training;
    SearchModel {
        candidate: vec![candidate.network],
        boost: boost.network,
        language: language.network,
        scoring,
    }
}

/// Ranking pulls the weights toward each other. This stretches and shifts their log-odds until they
/// are probabilities again (Platt 1999), and takes the stretch out of the powers that score them.
fn calibrate(model: &mut SearchModel, examples: &[&SearchExample]) {
    let spans = examples
        .iter()
        .filter(|example| example.kind == QueryKind::Word)
        .flat_map(|example| &example.spans);
    let labelled =
        |one: &CandidateExample| Some((model.log_odds(&one.features), f32::from(one.is_right?)));
    let translations = spans
        .flat_map(|span| &span.candidates)
        .filter(|one| one.features[IsOwn] + one.features[IsGuess] + one.features[Known] == 0.0);
    // The many hopeless candidates would decide the fit, and nobody reads their weights.
    let points: Vec<(f32, f32)> =
        translations.filter_map(labelled).filter(|&(log_odds, _)| log_odds > -2.5).collect();
    let (mut stretch, mut shift) = (1.0, 0.0);
    for _ in 0..300 {
        let misses = points
            .iter()
            .map(|&(log_odds, right)| (log_odds, logistic(stretch * log_odds + shift) - right));
        let (of_stretch, of_shift) =
            misses.fold((0.0, 0.0), |(a, b), (log_odds, miss)| (a + miss * log_odds, b + miss));
        stretch -= of_stretch / points.len().max(1) as f32;
        shift -= of_shift / points.len().max(1) as f32;
    }
    let SearchModel { candidate, scoring, .. } = model;
    for network in candidate {
        network.outputs.iter_mut().for_each(|weight| *weight *= stretch);
        network.biases[0] += shift / network.outputs[0];
    }
    for power in
        [&mut scoring.frequency_power, &mut scoring.ceiling_power, &mut scoring.sureness_power]
    {
        *power /= stretch;
    }
}

impl Training {
    fn learn_weights(&mut self, example: &SearchExample, is_large: bool) {
        let mut inputs =
            ScoreInputs { weights: Vec::new(), boosts: Vec::new(), scoring: self.scoring };
        let mut passes = Vec::new();
        for span in &example.spans {
            let network = &self.candidate.network;
            let pass = |candidate: &CandidateExample| {
                let units = network.activations(&candidate.features.0);
                (units, logistic(network.output(&units)).max(1e-9))
            };
            let own: Vec<_> = span.candidates.iter().map(pass).collect();
            let weights = span
                .candidates
                .iter()
                .zip(&own)
                .map(|(candidate, &(_, weight))| candidate.settled.unwrap_or(weight).ln());
            inputs.weights.push(weights.collect());
            inputs.boosts.push(
                self.boost
                    .network
                    .evaluate(&span.features.0)
                    .clamp(-MOST_LOG_BOOST, MOST_LOG_BOOST),
            );
            passes.push(own);
        }

        let (_, mut slopes) = ranking_loss(example, &inputs);
        for (at, span) in example.spans.iter().enumerate() {
            for ((candidate, (units, weight)), slope) in
                span.candidates.iter().zip(&passes[at]).zip(&slopes.weights[at])
            {
                let of_ranking =
                    if candidate.settled.is_some() { 0.0 } else { slope * (1.0 - weight) };
                let miss = candidate.is_right.map_or(0.0, |is_right| weight - f32::from(is_right));
                let error = of_ranking + emphasis(candidate, example.kind, is_large) * miss;
                if error.abs() > 1e-5 {
                    self.candidate.backpropagate(&candidate.features.0, units, error);
                }
            }
            let units = self.boost.network.activations(&span.features.0);
            self.boost.backpropagate(&span.features.0, &units, slopes.boosts[at]);
        }
        let sums = self.scoring_slopes.parameters().into_iter();
        sums.zip(slopes.scoring.parameters()).for_each(|(sum, slope)| *sum += *slope);
    }

    fn learn_language(&mut self, example: &SearchExample) {
        let words =
            example.spans.iter().filter(|span| span.tells_language).map(|span| &span.features.0);
        let words: Vec<_> =
            words.map(|features| (features, self.language.network.activations(features))).collect();
        let log_odds = words.iter().map(|(_, units)| self.language.network.output(units)).sum();
        let error = logistic(log_odds) - f32::from(example.kind == QueryKind::Native);
        words
            .iter()
            .for_each(|(features, units)| self.language.backpropagate(*features, units, error));
    }
}
