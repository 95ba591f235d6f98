//! An encoder that keeps its vectors on disk, since a fit builds many indexes of the same terms.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use crate::encode::{Encoder, Model};
use crate::error::{IoContext, Result};
use crate::term::Lang;

#[derive(Clone)]
pub(super) struct Memo {
    fingerprint: String,
    dimensions: usize,
    vectors: Arc<HashMap<String, Vec<f32>>>,
}

impl Memo {
    /// A model that knows these phrases and no other.
    pub fn model(encoder: &dyn Encoder, phrases: &[String], folder: &Path) -> Result<Model> {
        let (fingerprint, dimensions) = (encoder.fingerprint().to_owned(), encoder.dimensions());
        let [names, numbers] =
            ["json", "f32"].map(|kind| folder.join(format!("{fingerprint}.{kind}")));
        let known = fs::read(&names).ok().and_then(|json| serde_json::from_slice(&json).ok());
        let bytes = fs::read(&numbers).unwrap_or_default();
        let floats: Vec<f32> =
            bytes.as_chunks().0.iter().copied().map(f32::from_ne_bytes).collect();
        let known: Vec<String> = known.unwrap_or_default();
        let mut vectors: HashMap<_, _> =
            known.into_iter().zip(floats.chunks_exact(dimensions).map(<[f32]>::to_vec)).collect();

        let new: Vec<&str> = phrases
            .iter()
            .map(String::as_str)
            .filter(|&text| !vectors.contains_key(text))
            .collect();
        if !new.is_empty() {
            for (text, vector) in new.iter().zip(encoder.encode(&"und".parse()?, &new)?) {
                vectors.extend(vector.map(|vector| (text.to_string(), vector)));
            }
            let floats: Vec<f32> = vectors.values().flatten().copied().collect();
            fs::write(&numbers, bytemuck::cast_slice(&floats)).cannot("write", &numbers)?;
            fs::write(&names, serde_json::json!(vectors.keys().collect::<Vec<_>>()).to_string())
                .cannot("write", &names)?;
        }
        Ok(Model::custom(Memo { fingerprint, dimensions, vectors: Arc::new(vectors) }))
    }
}

impl Encoder for Memo {
    fn name(&self) -> &str {
        "memo"
    }

    fn fingerprint(&self) -> &str {
        &self.fingerprint
    }

    fn dimensions(&self) -> usize {
        self.dimensions
    }

    fn encode(&self, _: &Lang, phrases: &[&str]) -> Result<Vec<Option<Vec<f32>>>> {
        let vector =
            |phrase: &str| self.vectors.get(phrase).or_else(|| self.vectors.get(&disguise(phrase)));
        Ok(phrases.iter().map(|phrase| vector(phrase).cloned()).collect())
    }
}

/// Swaps each Latin and Cyrillic letter for another. Doing it twice undoes it.
pub(super) fn disguise(text: &str) -> String {
    let alphabets =
        [('a', 26), ('A', 26), ('а', 32), ('А', 32)].map(|(first, size)| (first as u32, size));
    let swap = |c: char| {
        let (first, size) =
            alphabets.iter().find(|(first, size)| (*first..first + size).contains(&c.into()))?;
        char::from_u32(first + (u32::from(c) - first + size / 2) % size)
    };
    text.chars().map(|c| swap(c).unwrap_or(c)).collect()
}
