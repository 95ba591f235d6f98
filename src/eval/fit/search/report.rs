//! How well fitted weights do on a task that they have not seen.

use super::examples::SearchExample;
use super::queries::QueryKind;
use crate::math::logistic;
use crate::search::features::SearchFeature::{IsGuess, IsOwn};
use crate::search::weigh::model::SearchModel;

/// The lower bounds of the weights that are counted together.
const BINS: [f32; 5] = [0.05, 0.2, 0.4, 0.6, 0.8];

/// For each range of weights, their mean and the share of right translations among them.
pub(super) fn calibration(
    model: &SearchModel,
    examples: &[&SearchExample],
    kind: QueryKind,
) -> String {
    let mut sums = [[0.0; 3]; BINS.len()];
    let spans =
        examples.iter().filter(|example| example.kind == kind).flat_map(|example| &example.spans);
    for candidate in spans.flat_map(|span| &span.candidates) {
        let weight = model.probability(&candidate.features);
        if candidate.features[IsOwn] + candidate.features[IsGuess] == 0.0
            && let Some((is_right, bin)) =
                candidate.is_right.zip(BINS.iter().rposition(|&least| least <= weight))
        {
            sums[bin]
                .iter_mut()
                .zip([weight, is_right.into(), 1.0])
                .for_each(|(sum, value)| *sum += value);
        }
    }
    let bin = |[weight, right, count]: [f32; 3]| {
        format!("{:.2} is {:.2} of {count}", weight / count, right / count)
    };
    sums.map(bin).join(", ")
}

/// The shares of the queries in each language that are taken to be in the documents' own.
pub(super) fn languages(model: &SearchModel, examples: &[&SearchExample]) -> String {
    let [native, foreign] = [true, false].map(|is_native| {
        let chance = |example: &&SearchExample| {
            let words = example.spans.iter().filter(|span| span.tells_language);
            logistic(words.map(|span| model.language.evaluate(&span.features.0)).sum())
        };
        let own =
            examples.iter().filter(|example| (example.kind == QueryKind::Native) == is_native);
        own.clone().filter(|example| chance(example) > 0.5).count() as f32 / own.count() as f32
    });
    format!("{native:.3} of native queries, and {foreign:.3} of the others")
}
