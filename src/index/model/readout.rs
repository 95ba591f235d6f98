//! Stands in for a model's later layers: a linear map of a phrase's early state, and a correction
//! for each of its tokens. Ridge regression fits the map, and then the corrections to what it misses.

use rayon::prelude::*;

use crate::encode::EarlyState;
use crate::error::Result;
use crate::math::{self, Vector, VectorRef, inner, padded};
use crate::store::{Readout, ScaledRows};
use crate::term::Lang;

const MAP_RIDGE: f32 = 0.3;
const TOKEN_RIDGE: f32 = 1.0;

impl Readout {
    /// `sample` has each phrase's early state and its full vector, and is not empty.
    pub(crate) fn fit(
        layers: u32,
        languages: &[&Lang],
        sample: &[(&EarlyState, &Vector)],
        dimensions: usize,
    ) -> Readout {
        let states = Vec::from_iter(sample.iter().map(|(state, _)| unit(state.mean.clone())));
        let floats = |full: &Vector| Vec::from_iter(full.view().floats().take(dimensions));
        let mut missed = Vec::from_iter(sample.iter().map(|(_, full)| floats(full)));
        let (centre, bias) = (mean(&states), mean(&missed));
        let inputs = Vec::from_iter(sample.iter().map(|(state, _)| input(state, &centre)));
        missed.iter_mut().for_each(|vector| add(vector, -1.0, bias.iter().copied()));

        let weights = math::dense_ridge(&inputs, &missed, MAP_RIDGE);
        let weights = Vec::from_iter(weights.iter().map(|row| Vector::approximate(row)));
        missed.par_iter_mut().zip(inputs).for_each(|(missed, input)| {
            let input = Vector::approximate(&input);
            add(missed, -1.0, weights.iter().map(|row| row.view().dot(input.view())));
        });

        let mut tokens = Vec::from_iter(sample.iter().flat_map(|(state, _)| state.tokens.clone()));
        tokens.sort_unstable();
        tokens.dedup();
        let design = |(state, _): &(&EarlyState, _)| {
            let row = |id: &u32| tokens.partition_point(|token| token < id) as u32;
            state.tokens.iter().map(|id| (row(id), token_weight(state))).collect()
        };
        let (design, sizes) =
            (Vec::from_iter(sample.iter().map(design)), [tokens.len(), dimensions]);
        let corrections =
            math::sparse_ridge(&design, |row, at| missed[row][at], sizes, TOKEN_RIDGE);
        let corrections = Vec::from_iter(corrections.iter().map(|row| Vector::approximate(row)));
        Readout {
            layers,
            languages: languages.iter().map(|lang| lang.as_str().bytes()).collect(),
            centre: centre.into_iter().collect(),
            bias: bias.into_iter().collect(),
            weights: scaled_rows(&weights),
            tokens: tokens.into_iter().collect(),
            corrections: scaled_rows(&corrections),
        }
    }

    /// Whether the readout was fitted on this language. Any other would come out badly.
    pub(crate) fn serves(&self, lang: &Lang) -> Result<bool> {
        let own = (0..self.languages.len()).map(|row| self.languages.text(row));
        Ok(own.collect::<Result<Vec<_>>>()?.contains(&lang.language()))
    }

    pub(crate) fn vector(&self, state: &EarlyState) -> Result<Option<Vector>> {
        let (input, mut sum) =
            (Vector::approximate(&input(state, self.centre.all()?)), self.bias.all()?.to_vec());
        let rows = self.weights.values.all()?.chunks_exact(padded(self.centre.len()));
        let rows = rows.zip(self.weights.scales.all()?);
        let mapped = rows.map(|(values, &scale)| input.view().dot(VectorRef { values, scale }));
        add(&mut sum, 1.0, mapped);

        let (tokens, stride) = (self.tokens.all()?, padded(sum.len()));
        for row in state.tokens.iter().filter_map(|id| tokens.binary_search(id).ok()) {
            let values = self.corrections.values.slice(row * stride..(row + 1) * stride)?;
            let correction = VectorRef { values, scale: self.corrections.scales.get(row)? };
            add(&mut sum, token_weight(state), correction.floats());
        }
        Ok(Vector::quantise(&sum))
    }
}

fn input(state: &EarlyState, centre: &[f32]) -> Vec<f32> {
    let mut input = unit(state.mean.clone());
    add(&mut input, -1.0, centre.iter().copied());
    unit(input)
}

fn token_weight(state: &EarlyState) -> f32 {
    (state.tokens.len() as f32).sqrt().recip()
}

fn unit(mut floats: Vec<f32>) -> Vec<f32> {
    let scale = inner(&floats, &floats).max(f32::MIN_POSITIVE).sqrt().recip();
    floats.iter_mut().for_each(|x| *x *= scale);
    floats
}

fn add(sum: &mut [f32], factor: f32, floats: impl Iterator<Item = f32>) {
    sum.iter_mut().zip(floats).for_each(|(sum, x)| *sum += factor * x);
}

fn mean(rows: &[Vec<f32>]) -> Vec<f32> {
    let mut mean = vec![0.0; rows[0].len()];
    rows.iter().for_each(|row| add(&mut mean, (rows.len() as f32).recip(), row.iter().copied()));
    mean
}

fn scaled_rows(rows: &[Vector]) -> ScaledRows {
    ScaledRows {
        values: rows.iter().flat_map(|row| row.view().values).copied().collect(),
        scales: rows.iter().map(|row| row.view().scale).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_learns_a_map_and_what_each_token_adds() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut phrase = |_| {
            let (mean, token) = (Vec::from_iter((0..16).map(|_| rng.f32() - 0.5)), rng.u32(..16));
            let mut full = unit(mean.iter().rev().copied().collect());
            full[token as usize] += 1.0;
            (EarlyState { mean, tokens: vec![token * 7] }, Vector::quantise(&full).unwrap())
        };
        let phrases = Vec::from_iter((0..1050).map(&mut phrase));
        let sample = Vec::from_iter(phrases[..1000].iter().map(|(state, full)| (state, full)));
        let [en, fr] = ["en-GB", "fr"].map(|tag| tag.parse::<Lang>().unwrap());
        let readout = Readout::fit(2, &[&en.base()], &sample, 16);
        for (state, full) in &phrases[1000..] {
            let cosine = readout.vector(state).unwrap().unwrap().view().dot(full.view());
            assert!(cosine > 0.95, "{cosine}");
        }
        assert!(readout.serves(&en).unwrap() && !readout.serves(&fr).unwrap());
    }
}
