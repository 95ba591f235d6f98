//! An encoder that keeps its vectors on disk, since a fit builds many indexes of the same terms.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::encode::{Encoder, Model};
use crate::error::{IoContext, Result};
use crate::term::Lang;

#[derive(Clone)]
pub(super) struct Memo {
    model: Model,
    /// The phrases as JSON, and their vectors as floats.
    files: [PathBuf; 2],
    vectors: Arc<Mutex<HashMap<String, Vec<f32>>>>,
    /// The language whose phrases come [disguised](disguise).
    disguised: Option<Lang>,
}

impl Memo {
    /// Returns `None` for a model with no vectors.
    pub fn open(model: &Model, folder: &Path) -> Option<Memo> {
        let encoder = model.encoder()?;
        let (fingerprint, dimensions) = (encoder.fingerprint(), encoder.dimensions());
        let files = ["json", "f32"].map(|kind| folder.join(format!("{fingerprint}.{kind}")));
        let [names, numbers] = files.each_ref().map(|path| fs::read(path).unwrap_or_default());
        let known: Vec<String> = serde_json::from_slice(&names).unwrap_or_default();
        let floats: Vec<f32> =
            numbers.as_chunks().0.iter().copied().map(f32::from_ne_bytes).collect();
        let vectors = known.into_iter().zip(floats.chunks_exact(dimensions).map(<[f32]>::to_vec));
        let vectors = Arc::new(Mutex::new(vectors.collect()));
        Some(Memo { model: model.clone(), files, vectors, disguised: None })
    }

    pub fn model(&self, disguised: Option<&Lang>) -> Model {
        Model::custom(Memo { disguised: disguised.cloned(), ..self.clone() })
    }

    /// The model itself, whose layers a fast index runs apart.
    pub fn original(&self) -> Model {
        self.model.clone()
    }

    /// The memo as a model that keeps its original's tokenizer.
    pub fn with_tokenizer(&self) -> Model {
        self.model.standing_in(self.clone())
    }

    pub fn save(&self) -> Result<()> {
        let (vectors, [names, numbers]) = (self.vectors(), &self.files);
        let floats: Vec<f32> = vectors.values().flatten().copied().collect();
        fs::write(numbers, bytemuck::cast_slice(&floats)).cannot("write", numbers)?;
        fs::write(names, serde_json::json!(vectors.keys().collect::<Vec<_>>()).to_string())
            .cannot("write", names)
    }

    fn encoder(&self) -> &dyn Encoder {
        self.model.encoder().expect("only a model with an encoder gets a memo")
    }

    fn vectors(&self) -> MutexGuard<'_, HashMap<String, Vec<f32>>> {
        self.vectors.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Encoder for Memo {
    fn name(&self) -> &str {
        "memo"
    }

    fn fingerprint(&self) -> &str {
        self.encoder().fingerprint()
    }

    fn dimensions(&self) -> usize {
        self.encoder().dimensions()
    }

    fn encode(&self, lang: &Lang, phrases: &[&str]) -> Result<Vec<Option<Vec<f32>>>> {
        let is_disguised = self.disguised.as_ref() == Some(lang);
        let reveal = |&text: &&str| if is_disguised { disguise(text) } else { text.to_owned() };
        let phrases: Vec<String> = phrases.iter().map(reveal).collect();
        let is_new = |text: &&str| !self.vectors().contains_key(*text);
        let new: Vec<&str> = phrases.iter().map(String::as_str).filter(is_new).collect();
        if !new.is_empty() {
            let encoded = new.iter().zip(self.encoder().encode(lang, &new)?);
            self.vectors().extend(encoded.filter_map(|(&text, own)| Some((text.to_owned(), own?))));
        }
        let vectors = self.vectors();
        Ok(phrases.iter().map(|phrase| vectors.get(phrase).cloned()).collect())
    }
}

/// Swaps each Latin and Cyrillic letter for another. A second call restores the text.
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
