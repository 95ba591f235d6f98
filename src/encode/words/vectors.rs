//! A table of word vectors.

use std::collections::HashMap;
use std::fmt;

use fasttext::FastText;
use ndarray::{Array2, aview1};

use crate::error::{Error, Result};
use crate::format::vectors::word_vectors;
use crate::format::{Input, Output};
use crate::math::inner;
use crate::math::linear::Matrix;

/// A table of at least one word, in which every word has a vector of the same length.
#[derive(Clone)]
pub struct WordVectors {
    words: Vec<String>,
    rows: HashMap<String, usize>,
    /// A row for each word.
    values: Array2<f32>,
}

impl WordVectors {
    /// Reads `.vec` or word2vec text, gzipped or not, or the words of a fastText `.bin`. Of two
    /// rows for one word, the first counts.
    ///
    /// ```
    /// # let folder = tempfile::tempdir()?;
    /// # let file = folder.path().join("en.vec");
    /// std::fs::write(&file, "hub 3 4\nyaw 0 2\n")?;
    /// let vectors = termbridge::words::WordVectors::read(&file)?;
    /// assert_eq!(vectors.get("hub"), Some(&[3.0, 4.0][..]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn read(input: impl Into<Input>) -> Result<WordVectors> {
        let (input, mut words, mut rows) = (input.into(), Vec::new(), HashMap::new());
        let mut values = None;
        let mut push = |word: &str, vector: &[f32]| {
            if !rows.contains_key(word) {
                rows.insert(word.to_owned(), words.len());
                words.push(word.to_owned());
                let values = values.get_or_insert_with(|| Array2::zeros((0, vector.len())));
                values.push_row(aview1(vector)).expect("the readers give rows of one length");
            }
        };
        if input.extension() == "bin" {
            let model = load_fasttext(&input)?;
            model.get_vocab().0.iter().for_each(|word| push(word, &model.get_word_vector(word)));
        } else {
            word_vectors::read(&input, push)?;
        }
        Ok(WordVectors { words, rows, values: values.unwrap_or_default() })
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
        self.values.ncols()
    }

    /// The vector of the word with exactly this spelling and letter case.
    pub fn get(&self, word: &str) -> Option<&[f32]> {
        self.values.row(self.row(word)?).to_slice()
    }

    /// Appends to each word's vector the one that another file has for the word. Both parts are
    /// first scaled to unit length.
    ///
    /// Returns the number of words that the other file lacks, which get zeros instead. A fastText
    /// `.bin` has a vector for every word.
    ///
    /// ```
    /// # let folder = tempfile::tempdir()?;
    /// # let path = |name: &str| folder.path().join(name);
    /// std::fs::write(path("domain.vec"), "hub 2 0\nyaw 0 2\n")?;
    /// std::fs::write(path("general.vec"), "hub 0 4\n")?;
    /// let mut vectors = termbridge::words::WordVectors::read(path("domain.vec"))?;
    /// assert_eq!(vectors.concatenate(path("general.vec"))?, 1);
    /// assert_eq!(vectors.get("hub"), Some(&[1.0, 0.0, 0.0, 1.0][..]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn concatenate(&mut self, other: impl Into<Input>) -> Result<usize> {
        let (other, mut found, mut width) = (other.into(), HashMap::new(), 0);
        let mut take = |word: &str, vector: &[f32]| {
            width = vector.len();
            if let Some(row) = self.row(word) {
                found.entry(row).or_insert_with(|| unit(vector));
            }
        };
        if other.extension() == "bin" {
            let model = load_fasttext(&other)?;
            self.words.iter().for_each(|word| take(word, &model.get_word_vector(word)));
        } else {
            word_vectors::read(&other, take)?;
        }
        let (mut joined, zeros) = (Array2::zeros((0, self.dimensions() + width)), vec![0.0; width]);
        for (row, own) in self.values.rows().into_iter().enumerate() {
            let both = [&unit(&own.to_vec())[..], found.get(&row).unwrap_or(&zeros)].concat();
            joined.push_row(aview1(&both)).expect("the readers give rows of one length");
        }
        self.values = joined;
        Ok(self.words.len() - found.len())
    }

    pub(super) fn row(&self, word: &str) -> Option<usize> {
        self.rows.get(word).copied()
    }

    pub(super) fn matrix(&self) -> Matrix {
        Matrix::from_fn(self.values.nrows(), self.values.ncols(), |i, j| self.values[(i, j)])
    }

    pub(super) fn set_matrix(&mut self, matrix: &Matrix) {
        self.values = Array2::from_shape_fn(matrix.shape(), |(i, j)| matrix[(i, j)]);
    }
}

/// Loads fastText's `.bin`, which makes a vector for any word from its character n-grams.
pub(super) fn load_fasttext(input: &Input) -> Result<FastText> {
    let unsaved = || Error::invalid("a fastText model is read from a file; save it first");
    let path = input.on_disk().ok_or_else(|| input.blame(unsaved()))?;
    let cause = match FastText::load_model(path) {
        Ok(model) if !model.get_vocab().0.is_empty() => return Ok(model),
        Ok(_) => "it has no words".to_owned(),
        Err(cause) => cause.to_string(),
    };
    let message =
        format!("it is not a whole fastText model ({cause}); give one, or vectors as text");
    Err(Error::invalid(message).within(path.display()))
}

/// A vector at unit length. A vector of zeros stays so.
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
