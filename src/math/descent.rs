//! Trains a [`Perceptron`] by gradient descent, whatever its loss.

use super::perceptron::{HIDDEN, Perceptron};

const RATE: f32 = 0.01;
const DECAY: f32 = 0.02;

/// A network in training. Its own weights are for standardised features.
pub(crate) struct Descent<F> {
    /// The network as it stands, for features as they come.
    pub network: Perceptron<F>,
    standardised: Perceptron<F>,
    gradient: Perceptron<F>,
    means: Vec<f32>,
    scales: Vec<f32>,
    adam: Adam,
}

impl<F: Clone> Descent<F> {
    /// Starts a network that reads the first `inputs` features, of which `sample` shows some rows.
    /// It will be trained for so many steps.
    pub fn new(
        sample: &[&[f32]],
        inputs: usize,
        steps: usize,
        rng: &mut fastrand::Rng,
    ) -> Descent<F> {
        let (means, scales) = (0..inputs).map(|feature| standardise(sample, feature)).unzip();
        let mut random = |size: f32| [(); HIDDEN].map(|()| size * (rng.f32() - 0.5));
        let mut standardised = Perceptron::zeros(inputs);
        standardised.rows.fill_with(|| random(0.3));
        (standardised.biases, standardised.outputs) = (random(0.5), random(0.1));
        standardised.outputs[0] = 1.0;
        standardised.rows.iter_mut().for_each(|row| row[0] = 0.0);
        let (network, gradient) = (Perceptron::default(), Perceptron::zeros(inputs));
        let mut descent =
            Descent { network, standardised, gradient, means, scales, adam: Adam::new(steps) };
        descent.fold();
        descent
    }

    /// Adds to the gradient. `units` are the network's activations for the features, and `error` is
    /// the slope of the loss in its output.
    pub fn backpropagate(&mut self, features: &[f32], units: &[f32; HIDDEN], error: f32) {
        let Descent { standardised, gradient, means, scales, .. } = self;
        let errors: [f32; HIDDEN] = std::array::from_fn(|unit| {
            let is_active = unit == 0 || units[unit] > 0.0;
            if is_active { error * standardised.outputs[unit] } else { 0.0 }
        });
        let add = |sums: &mut [f32; HIDDEN], values: &[f32; HIDDEN], factor: f32| {
            sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += factor * value);
        };
        add(&mut gradient.outputs, units, error);
        add(&mut gradient.biases, &errors, 1.0);
        for (n, row) in gradient.rows.iter_mut().enumerate() {
            add(row, &errors, (features[n] - means[n]) * scales[n]);
        }
    }

    /// Moves the weights against the gradient, and starts a new one.
    pub fn step(&mut self) {
        let slopes = self.gradient.parameters().map(std::mem::take);
        self.adam.step(self.standardised.parameters(), slopes, DECAY);
        self.fold();
    }

    /// Folds the standardising into the weights, which spares it for every row that has no gradient.
    fn fold(&mut self) {
        self.network = self.standardised.clone();
        let Perceptron { rows, biases, .. } = &mut self.network;
        for ((row, mean), scale) in rows.iter_mut().zip(&self.means).zip(&self.scales) {
            for (weight, bias) in row.iter_mut().zip(&mut *biases) {
                *weight *= scale;
                *bias -= *weight * mean;
            }
        }
    }
}

impl<F> Perceptron<F> {
    fn parameters(&mut self) -> impl Iterator<Item = &mut f32> {
        self.rows.iter_mut().flatten().chain(&mut self.biases).chain(&mut self.outputs)
    }

    /// Keeps four decimals of each weight.
    pub fn round(&mut self) {
        self.parameters().for_each(|weight| *weight = (*weight * 1e4).round() / 1e4);
    }
}

/// The text of a file of weights, with a line for each row.
pub(crate) fn weights_file(weights: &impl serde::Serialize) -> String {
    serde_json::to_string(weights).expect("numbers always serialise").replace("],", "],\n") + "\n"
}

/// A feature's mean, and one over its deviation. A feature that never varies is scaled to nothing.
fn standardise(rows: &[&[f32]], feature: usize) -> (f32, f32) {
    let mean = |measure: &dyn Fn(f64) -> f64| {
        rows.iter().map(|row| measure(row[feature].into())).sum::<f64>() / rows.len() as f64
    };
    let centre = mean(&|x| x);
    let deviation = mean(&|x| (x - centre).powi(2)).sqrt();
    (centre as f32, if deviation < 1e-4 { 0.0 } else { deviation.max(0.08).recip() as f32 })
}

/// Adam with weight decay, and a rate that falls to zero.
pub(crate) struct Adam {
    moments: Vec<[f32; 2]>,
    step: i32,
    steps: usize,
}

impl Adam {
    pub fn new(steps: usize) -> Adam {
        Adam { moments: Vec::new(), step: 0, steps }
    }

    pub fn step<'a>(
        &mut self,
        weights: impl Iterator<Item = &'a mut f32>,
        slopes: impl Iterator<Item = f32>,
        decay: f32,
    ) {
        self.step += 1;
        let rate = RATE * (1.0 - self.step as f32 / (self.steps + 1) as f32);
        let warmth = [0.9f32, 0.999].map(|memory| 1.0 - memory.powi(self.step));
        for (at, (weight, slope)) in weights.zip(slopes).enumerate() {
            self.moments.resize(self.moments.len().max(at + 1), [0.0; 2]);
            let [mean, square] = &mut self.moments[at];
            *mean += 0.1 * (slope - *mean);
            *square += 0.001 * (slope * slope - *square);
            *weight -= rate
                * (*mean / warmth[0] / ((*square / warmth[1]).sqrt() + 1e-6) + decay * *weight);
        }
    }
}
