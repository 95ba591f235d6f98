//! How far the relevant documents are from the top, and how that changes with each weight.
//!
//! The scores are those of `search/tantivy_0_27/pool.rs`, worked out here with their derivatives.

use super::examples::SearchExample;
use crate::search::features::SearchFeature::QueryWords;
use crate::search::scoring::{Saturation, Scoring};
use crate::search::tantivy_0_27::counts::PatternCounts;

/// The loss is one minus the relevant documents' probability to this power, and not its logarithm,
/// so that a hopeless query teaches little (Zhang and Sabuncu 2018).
const ROBUSTNESS: f32 = 0.3;

/// What the scores depend on, or the loss's slope in each of those.
#[derive(Clone)]
pub(super) struct ScoreInputs {
    /// The log of the weight of each span's candidates.
    pub weights: Vec<Vec<f32>>,
    /// The log of each span's boost.
    pub boosts: Vec<f32>,
    pub scoring: Scoring,
}

impl Scoring {
    pub(super) fn parameters(&mut self) -> [&mut f32; 8] {
        let Scoring {
            document_power,
            frequency_power,
            ceiling_power,
            sureness_power,
            word_k1,
            phrase_k1,
            b_log_odds,
            b_slope,
        } = self;
        [
            document_power,
            frequency_power,
            ceiling_power,
            sureness_power,
            word_k1,
            phrase_k1,
            b_log_odds,
            b_slope,
        ]
    }
}

/// One span's patterns in one field.
struct FitPool<'a> {
    span: usize,
    patterns: &'a [PatternCounts],
    lengths: &'a [f32],
    /// Each pattern's heaviest candidate, and the log of that candidate's share.
    members: Vec<(usize, f32)>,
    heaviest: usize,
    documents: f32,
    idf: f32,
    /// The boosts, times the power of the heaviest weight.
    factor: f32,
    query_words: f32,
    saturation: Saturation,
    /// For each match, the pooled frequency and the heaviest pattern that it has.
    cells: Vec<Option<(f32, usize)>>,
}

impl<'a> FitPool<'a> {
    fn new(
        example: &'a SearchExample,
        [span, field]: [usize; 2],
        inputs: &ScoreInputs,
    ) -> Option<FitPool<'a>> {
        let (patterns, weights, scoring) =
            (&example.spans[span].patterns[field], &inputs.weights[span], &inputs.scoring);
        let heaviest_of = |pattern: &PatternCounts| {
            pattern.candidates.iter().copied().max_by(|&a, &b| weights[a].total_cmp(&weights[b]))
        };
        let best: Vec<usize> = patterns.iter().filter_map(heaviest_of).collect();
        let heaviest =
            (0..best.len()).max_by(|&a, &b| weights[best[a]].total_cmp(&weights[best[b]]))?;
        let top = weights[best[heaviest]];
        let members: Vec<(usize, f32)> = best.iter().map(|&at| (at, weights[at] - top)).collect();
        let (mut documents, mut cells) = (0.0, vec![None; example.relevant.len()]);
        for (at, (pattern, &(_, share))) in patterns.iter().zip(&members).enumerate() {
            documents += (scoring.document_power * share).exp() * pattern.documents;
            for &(document, count) in &pattern.occurrences {
                let (frequency, first) = cells[usize::from(document)].get_or_insert((0.0, at));
                *frequency += (scoring.frequency_power * share).exp() * count;
                *first = if share > members[*first].1 { at } else { *first };
            }
        }
        let (documents, (boost, lengths)) =
            (documents.clamp(1.0, example.documents), &example.fields[field]);
        let query_words = example.spans[span].features[QueryWords].exp();
        Some(FitPool {
            idf: ((example.documents + 1.0) / (documents + 0.5)).ln(),
            factor: boost * (inputs.boosts[span] + scoring.sureness_power * top).exp(),
            saturation: scoring.saturation(patterns[heaviest].is_phrase, query_words),
            span,
            patterns,
            lengths,
            members,
            heaviest,
            documents,
            query_words,
            cells,
        })
    }

    /// A match's pooled frequency, its ceiling and the norm of its length.
    fn cell(&self, document: usize, scoring: &Scoring) -> Option<[f32; 3]> {
        let ((frequency, first), Saturation { k1, b }) = (self.cells[document]?, self.saturation);
        let ceiling = (scoring.ceiling_power * self.members[first].1).exp();
        Some([frequency, ceiling, k1 * (1.0 - b + b * self.lengths[document])])
    }

    fn score(&self, document: usize, scoring: &Scoring) -> f32 {
        let saturated = |[frequency, ceiling, norm]: [f32; 3]| {
            ceiling * frequency / (frequency + ceiling * norm)
        };
        self.factor * self.idf * self.cell(document, scoring).map_or(0.0, saturated)
    }

    /// Adds to `slopes`, given the loss's slope in each match's score.
    fn differentiate(&self, errors: &[f32], inputs: &ScoreInputs, slopes: &mut ScoreInputs) {
        let (scoring, Saturation { k1, b }) = (&inputs.scoring, self.saturation);
        let (mut in_shares, mut in_frequencies) =
            (vec![0.0; self.members.len()], vec![0.0; errors.len()]);
        let (mut in_factor, mut in_k1, mut in_b) = (0.0, 0.0, 0.0);
        for (document, error) in errors.iter().enumerate() {
            let Some(([frequency, ceiling, norm], (_, first))) =
                self.cell(document, scoring).zip(self.cells[document])
            else {
                continue;
            };
            in_factor += error * self.score(document, scoring);
            let common = error * self.factor * self.idf / (frequency + ceiling * norm).powi(2);
            in_frequencies[document] = common * ceiling * ceiling * norm;
            let (in_ceiling, in_norm) =
                (common * frequency * frequency * ceiling, -common * ceiling * ceiling * frequency);
            in_shares[first] += in_ceiling * scoring.ceiling_power;
            slopes.scoring.ceiling_power += in_ceiling * self.members[first].1;
            in_k1 += in_norm * norm / k1;
            in_b += in_norm * k1 * (self.lengths[document] - 1.0);
        }
        let in_documents = -in_factor / self.idf / (self.documents + 0.5);
        for ((pattern, &(_, share)), in_share) in
            self.patterns.iter().zip(&self.members).zip(&mut in_shares)
        {
            let counts = pattern
                .occurrences
                .iter()
                .map(|&(document, count)| in_frequencies[usize::from(document)] * count);
            let in_frequency = counts.sum::<f32>() * (scoring.frequency_power * share).exp();
            let in_documents =
                in_documents * pattern.documents * (scoring.document_power * share).exp();
            *in_share +=
                in_frequency * scoring.frequency_power + in_documents * scoring.document_power;
            slopes.scoring.frequency_power += in_frequency * share;
            slopes.scoring.document_power += in_documents * share;
        }

        let (weights, top) = (&mut slopes.weights[self.span], self.members[self.heaviest].0);
        self.members
            .iter()
            .zip(&in_shares)
            .for_each(|(&(candidate, _), slope)| weights[candidate] += slope);
        weights[top] += in_factor * scoring.sureness_power - in_shares.iter().sum::<f32>();
        slopes.boosts[self.span] += in_factor;
        slopes.scoring.sureness_power += in_factor * inputs.weights[self.span][top];
        if self.patterns[self.heaviest].is_phrase {
            slopes.scoring.phrase_k1 += in_k1;
        } else {
            slopes.scoring.word_k1 += in_k1;
            slopes.scoring.b_log_odds += in_b * b * (1.0 - b);
            slopes.scoring.b_slope -= in_b * b * (1.0 - b) * self.query_words.ln();
        }
    }
}

/// The loss of a query, and its slopes. A query with no relevant match has neither.
pub(super) fn ranking_loss(example: &SearchExample, inputs: &ScoreInputs) -> (f32, ScoreInputs) {
    let weights = inputs.weights.iter().map(|own| vec![0.0; own.len()]).collect();
    let mut slopes = ScoreInputs {
        weights,
        boosts: vec![0.0; inputs.boosts.len()],
        scoring: Scoring::default(),
    };
    if !example.relevant.contains(&true) {
        return (0.0, slopes);
    }
    let places = example
        .spans
        .iter()
        .enumerate()
        .flat_map(|(at, span)| (0..span.patterns.len()).map(move |field| [at, field]));
    let pools: Vec<FitPool<'_>> =
        places.filter_map(|place| FitPool::new(example, place, inputs)).collect();
    let score =
        |document| pools.iter().map(|pool| pool.score(document, &inputs.scoring)).sum::<f32>();
    let scores: Vec<f32> = (0..example.relevant.len()).map(score).collect();
    let best = scores.iter().copied().fold(0.0, f32::max);
    let odds: Vec<f32> = scores.iter().map(|score| (score - best).exp() + 1e-12).collect();
    let relevant = |(odds, &is_relevant): (&f32, &bool)| if is_relevant { *odds } else { 0.0 };
    let relevant: Vec<f32> = odds.iter().zip(&example.relevant).map(relevant).collect();
    let [of_all, of_relevant] = [&odds, &relevant].map(|odds| odds.iter().sum::<f32>());
    let damping = (of_relevant / of_all).powf(ROBUSTNESS);
    let errors = odds
        .iter()
        .zip(&relevant)
        .map(|(own, relevant)| damping * (own / of_all - relevant / of_relevant));
    let errors: Vec<f32> = errors.collect();
    pools.iter().for_each(|pool| pool.differentiate(&errors, inputs, &mut slopes));
    ((1.0 - damping) / ROBUSTNESS, slopes)
}

#[cfg(test)]
mod tests {
    use super::super::examples::SpanExample;
    use super::super::queries::QueryKind;
    use super::*;
    use crate::search::features::SearchFeatures;
    use crate::search::weigh::model::SearchModel;

    #[test]
    fn the_slopes_are_those_of_the_loss() {
        let span = |is_phrase| {
            let pattern =
                |candidates: &[usize], documents, occurrences: &[(u16, f32)]| PatternCounts {
                    candidates: candidates.to_vec(),
                    is_phrase,
                    documents,
                    occurrences: occurrences.to_vec(),
                };
            let patterns = vec![
                pattern(&[0, 1], 9.0, &[(0, 1.0), (2, 2.0)]),
                pattern(&[2], 30.0, &[(1, 3.0), (2, 1.0)]),
            ];
            let mut features = SearchFeatures::default();
            features[QueryWords] = 1.0;
            SpanExample {
                features,
                tells_language: true,
                candidates: Vec::new(),
                patterns: vec![patterns],
            }
        };
        let example = SearchExample {
            kind: QueryKind::Judged,
            spans: vec![span(false), span(true)],
            relevant: vec![false, true, false],
            fields: vec![(1.25, vec![0.5, 1.0, 2.0])],
            documents: 100.0,
        };
        let weights = vec![vec![-0.3, -2.0, -1.0], vec![-2.5, -1.5, -0.5]];
        let inputs = ScoreInputs {
            weights,
            boosts: vec![0.1, -0.4],
            scoring: SearchModel::fitted(0).scoring,
        };
        fn all(inputs: &mut ScoreInputs) -> Vec<&mut f32> {
            inputs
                .weights
                .iter_mut()
                .flatten()
                .chain(&mut inputs.boosts)
                .chain(inputs.scoring.parameters())
                .collect()
        }
        for (at, slope) in all(&mut ranking_loss(&example, &inputs).1).into_iter().enumerate() {
            let [below, above] = [-0.005, 0.005].map(|step| {
                let mut moved = inputs.clone();
                *all(&mut moved)[at] += step;
                ranking_loss(&example, &moved).0
            });
            assert!(((above - below) / 0.01 - *slope).abs() < 2e-3, "input {at}");
        }
    }
}
