//! A table of word vectors.

use std::collections::HashMap;
use std::fmt;

use super::subwords::Subwords;
use crate::error::Result;
use crate::format::{Input, Output, word_vectors};
use crate::math::inner;
use crate::math::linear::Matrix;

/// Words, each with a vector of one length. There is at least one.
#[derive(Clone)]
pub struct WordVectors {
    words: Vec<String>,
    rows: HashMap<String, usize>,
    values: Vec<f32>,
}

impl WordVectors {
    fn empty() -> WordVectors {
        WordVectors { words: Vec::new(), rows: HashMap::new(), values: Vec::new() }
    }

    /// Reads `.vec` or word2vec text, gzipped or not, or the words of a fastText `.bin`. Of two
    /// rows for one word, the first counts.
    pub fn read(input: impl Into<Input>) -> Result<WordVectors> {
        let (input, mut table) = (input.into(), WordVectors::empty());
        if input.extension() == "bin" {
            let model = Subwords::load(input.path())?;
            model.words().iter().for_each(|word| table.push(word, &model.vector(word)));
        } else {
            word_vectors::read(&input, |word, vector| table.push(word, vector))?;
        }
        Ok(table)
    }

    fn push(&mut self, word: &str, vector: &[f32]) {
        if !self.rows.contains_key(word) {
            self.rows.insert(word.to_owned(), self.words.len());
            self.words.push(word.to_owned());
            self.values.extend(vector);
        }
    }

    /// Writes `.vec`, gzipped if the name ends in `.gz`.
    pub fn write(&self, output: impl Into<Output>) -> Result<()> {
        word_vectors::write(&self.words, &self.values, &output.into())
    }

    /// The words, in the order of the file.
    pub fn words(&self) -> &[String] {
        &self.words
    }

    /// The length of each vector.
    pub fn dimensions(&self) -> usize {
        self.values.len() / self.words.len()
    }

    /// The vector of a word, spelt exactly so.
    pub fn get(&self, word: &str) -> Option<&[f32]> {
        self.values.chunks_exact(self.dimensions()).nth(self.row(word)?)
    }

    /// Puts each word's vector from another file after its own, both at unit length, and returns
    /// how many words that file lacks. They get zeros. A fastText `.bin` lacks none.
    pub fn concatenate(&mut self, other: impl Into<Input>) -> Result<usize> {
        let (other, mut found, mut width) = (other.into(), HashMap::new(), 0);
        let mut take = |word: &str, vector: &[f32]| {
            width = vector.len();
            if let Some(row) = self.row(word) {
                found.entry(row).or_insert_with(|| unit(vector));
            }
        };
        if other.extension() == "bin" {
            let model = Subwords::load(other.path())?;
            self.words.iter().for_each(|word| take(word, &model.vector(word)));
        } else {
            word_vectors::read(&other, take)?;
        }
        let lacking = self.words.len() - found.len();
        let joined = |(row, own)| {
            [unit(own), found.remove(&row).unwrap_or_else(|| vec![0.0; width])].concat()
        };
        self.values = self.values.chunks(self.dimensions()).enumerate().flat_map(joined).collect();
        Ok(lacking)
    }

    pub(super) fn row(&self, word: &str) -> Option<usize> {
        self.rows.get(word).copied()
    }

    pub(super) fn matrix(&self) -> Matrix {
        let width = self.dimensions();
        Matrix::from_fn(self.words.len(), width, |i, j| self.values[i * width + j])
    }

    pub(super) fn set_matrix(&mut self, matrix: &Matrix) {
        self.values = matrix.row_iter().flat_map(|row| row.iter().copied()).collect();
    }
}

/// A vector of zeros stays so.
pub(super) fn unit(vector: &[f32]) -> Vec<f32> {
    let length = inner(vector, vector).sqrt().max(f32::MIN_POSITIVE);
    vector.iter().map(|x| x / length).collect()
}

impl fmt::Debug for WordVectors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WordVectors")
            .field("words", &self.words.len())
            .field("dimensions", &self.dimensions())
            .finish()
    }
}
