//! Vectors for the words that a table lacks.

use std::path::PathBuf;

use fasttext::FastText;

use super::vectors::{WordVectors, load_fasttext, unit};
use crate::error::Result;
use crate::math::inner;
use crate::math::linear::{self, Matrix};

/// The most words that the map is fitted on.
const FITTED_WORDS: usize = 20_000;

/// Gives unseen words vectors in the space of a table. The table was centred and mapped after
/// fastText made it. So an affine map from fastText's space to the table's is fitted on the table's
/// own words.
pub(super) struct Guesser {
    model: FastText,
    map: Matrix,
}

impl Guesser {
    pub fn new(model: PathBuf, table: &WordVectors) -> Result<Guesser> {
        let model = load_fasttext(&model.into())?;
        let words = &table.words()[..table.words().len().min(FITTED_WORDS)];
        let rows: Vec<Vec<f32>> =
            words.iter().map(|word| affine(&model.get_word_vector(word))).collect();
        let raw = Matrix::from_fn(rows.len(), rows[0].len(), |i, j| rows[i][j]);
        let wanted: Vec<&[f32]> = words.iter().filter_map(|word| table.get(word)).collect();
        let wanted = Matrix::from_fn(rows.len(), table.dimensions(), |i, j| wanted[i][j]);
        Ok(Guesser { map: linear::least_squares(&raw, &wanted)?, model })
    }

    /// A word's vector in the table's space, or `None` for a word with no n-gram.
    pub fn vector(&self, word: &str) -> Option<Vec<f32>> {
        let raw = self.model.get_word_vector(word);
        if raw.iter().all(|&x| x == 0.0) {
            return None;
        }
        let raw = affine(&raw);
        Some(self.map.as_slice().chunks(raw.len()).map(|column| inner(&raw, column)).collect())
    }
}

fn affine(vector: &[f32]) -> Vec<f32> {
    [unit(vector), vec![1.0]].concat()
}
