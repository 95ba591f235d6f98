//! Trains a network to give the right candidate, or none, the highest probability.

use crate::rank::features::catalogue::Features;
use crate::rank::reranker::{self, HIDDEN, Perceptron};

const BATCH: usize = 128;
const RATE: f32 = 0.01;
const DECAY: f32 = 0.02;

/// One query's candidates. If none is right, the right answer is "none".
#[derive(Clone)]
pub(crate) struct Example {
    pub shortlist: Vec<Features>,
    pub right: Vec<bool>,
    /// The log-odds that the network's output is added to.
    pub offsets: Vec<f32>,
}

impl Example {
    pub fn shift(&mut self, by: impl Fn(&Features) -> f32) {
        for (offset, features) in self.offsets.iter_mut().zip(&self.shortlist) {
            *offset += by(features);
        }
    }

    pub fn keeping(&self, keep: impl Fn(usize) -> bool) -> Example {
        let kept = || (0..self.right.len()).filter(|&at| keep(at));
        Example {
            shortlist: kept().map(|at| self.shortlist[at].clone()).collect(),
            right: kept().map(|at| self.right[at]).collect(),
            offsets: kept().map(|at| self.offsets[at]).collect(),
        }
    }

    /// Keeps the `best` by these odds, and about so many `others`.
    pub fn thinned(&self, odds: impl Fn(&Features) -> f32, best: usize, others: usize) -> Example {
        let odds: Vec<f32> = self.shortlist.iter().map(odds).collect();
        let mut order: Vec<usize> = (0..odds.len()).collect();
        order.sort_by(|&a, &b| odds[b].total_cmp(&odds[a]));
        let rest = order.split_off(best.min(odds.len()));
        let step = rest.len() / others.max(1) + 1;
        order.extend(rest.iter().step_by(step).take(others));
        // A right answer that was far down shows what the odds have missed.
        self.keeping(|at| order.contains(&at) || others > 0 && self.right[at])
    }
}

/// Trains a network that reads the first `inputs` features.
pub(super) fn train(examples: &[Example], inputs: usize, epochs: usize) -> Perceptron {
    let (means, scales) = standardise(examples, inputs);
    let mut rng = fastrand::Rng::with_seed(1);
    let mut random = |size: f32| [(); HIDDEN].map(|()| size * (rng.f32() - 0.5));
    let rows = (0..inputs).map(|_| random(0.3)).collect();
    let mut network = Perceptron { rows, biases: random(0.5), outputs: random(0.1) };
    network.outputs[0] = 1.0;
    network.rows.iter_mut().for_each(|row| row[0] = 0.0);

    let mut adam = Adam { moments: vec![[0.0; 2]; (inputs + 2) * HIDDEN], step: 0 };
    let mut order = Vec::from_iter(examples);
    let steps = epochs * examples.len().div_ceil(BATCH);
    for _ in 0..epochs {
        rng.shuffle(&mut order);
        for batch in order.chunks(BATCH) {
            // Running the folded network spares standardising every row that has no gradient.
            let folded = fold(&network, &means, &scales);
            let mut gradient =
                Perceptron { rows: vec![[0.0; HIDDEN]; inputs], ..Default::default() };
            for Example { shortlist, right, offsets } in batch {
                let units = Vec::from_iter(shortlist.iter().map(|one| folded.activations(&one.0)));
                let scored = units.iter().zip(offsets);
                let mut shares: Vec<f32> =
                    scored.map(|(units, offset)| folded.output(units) + offset).collect();
                reranker::softmax_with_none(&mut shares);
                let of_right = shares.iter().zip(right).filter(|&(_, &is_right)| is_right);
                let total: f32 = of_right.map(|(share, _)| share + 1e-20).sum();
                for (at, share) in shares.iter().enumerate() {
                    let error = share - if right[at] { (share + 1e-20) / total } else { 0.0 };
                    if error.abs() > 1e-3 {
                        let features =
                            (0..inputs).map(|n| (shortlist[at].0[n] - means[n]) * scales[n]);
                        backpropagate(&network, &units[at], features, error, &mut gradient);
                    }
                }
            }
            adam.step(&mut network, &mut gradient, steps);
        }
    }
    fold(&network, &means, &scales)
}

fn backpropagate(
    network: &Perceptron,
    units: &[f32; HIDDEN],
    features: impl Iterator<Item = f32>,
    error: f32,
    gradient: &mut Perceptron,
) {
    let errors: [f32; HIDDEN] = std::array::from_fn(|unit| {
        let is_active = unit == 0 || units[unit] > 0.0;
        if is_active { error * network.outputs[unit] } else { 0.0 }
    });
    let add = |sums: &mut [f32; HIDDEN], values: &[f32; HIDDEN], factor: f32| {
        sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += factor * value);
    };
    add(&mut gradient.outputs, units, error);
    add(&mut gradient.biases, &errors, 1.0);
    gradient.rows.iter_mut().zip(features).for_each(|(row, feature)| add(row, &errors, feature));
}

/// Each feature's mean, and one over its deviation. A feature that never varies is scaled to nothing.
fn standardise(examples: &[Example], inputs: usize) -> (Vec<f32>, Vec<f32>) {
    let rows: Vec<&Features> =
        examples.iter().flat_map(|example| &example.shortlist).step_by(7).collect();
    let describe = |feature: usize| {
        let mean = |measure: &dyn Fn(f64) -> f64| {
            rows.iter().map(|row| measure(row.0[feature].into())).sum::<f64>() / rows.len() as f64
        };
        let centre = mean(&|x| x);
        let deviation = mean(&|x| (x - centre).powi(2)).sqrt();
        (centre as f32, if deviation < 1e-4 { 0.0 } else { deviation.max(0.08).recip() as f32 })
    };
    (0..inputs).map(describe).unzip()
}

/// Folds the standardising into a network's weights, so that it reads features as they come.
fn fold(network: &Perceptron, means: &[f32], scales: &[f32]) -> Perceptron {
    let mut folded = network.clone();
    for ((row, mean), scale) in folded.rows.iter_mut().zip(means).zip(scales) {
        for (weight, bias) in row.iter_mut().zip(&mut folded.biases) {
            *weight *= scale;
            *bias -= *weight * mean;
        }
    }
    folded
}

pub(super) fn parameters(network: &mut Perceptron) -> impl Iterator<Item = &mut f32> {
    network.rows.iter_mut().flatten().chain(&mut network.biases).chain(&mut network.outputs)
}

/// Adam with weight decay, and a rate that falls to zero.
struct Adam {
    moments: Vec<[f32; 2]>,
    step: i32,
}

impl Adam {
    fn step(&mut self, network: &mut Perceptron, gradient: &mut Perceptron, steps: usize) {
        self.step += 1;

        let rate = RATE * (1.0 - self.step as f32 / (steps + 1) as f32);
        let warmth = [0.9f32, 0.999].map(|memory| 1.0 - memory.powi(self.step));
        for ((weight, &mut slope), [mean, square]) in
            parameters(network).zip(parameters(gradient)).zip(&mut self.moments)
        {
            *mean += 0.1 * (slope - *mean);
            *square += 0.001 * (slope * slope - *square);
            *weight -= rate
                * (*mean / warmth[0] / ((*square / warmth[1]).sqrt() + 1e-6) + DECAY * *weight);
        }
    }
}
