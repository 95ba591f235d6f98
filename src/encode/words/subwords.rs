//! fastText's `.bin`, which makes a vector for any word from its character n-grams.

use std::path::Path;

use fasttext::FastText;

use crate::error::{Error, Result};

pub(super) struct Subwords(FastText);

impl Subwords {
    pub fn load(path: &Path) -> Result<Subwords> {
        let unreadable = |cause: &dyn std::fmt::Display| {
            Error::invalid(format!(
                "{}: it is not a whole fastText model ({cause}); give one, or vectors as text",
                path.display()
            ))
        };
        let model = Subwords(FastText::load_model(path).map_err(|cause| unreadable(&cause))?);
        if model.words().is_empty() { Err(unreadable(&"it has no words")) } else { Ok(model) }
    }

    pub fn words(&self) -> Vec<String> {
        self.0.get_vocab().0
    }

    pub fn vector(&self, word: &str) -> Vec<f32> {
        self.0.get_word_vector(word)
    }
}
