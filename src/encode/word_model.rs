//! A model folder that is built on word tables.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::model::Model;
use super::onnx::install::{self, Installation};
use super::onnx::{digest, manifest};
use super::words::WordEncoder;
use super::words::manifest::{WordFiles, WordManifest};
use crate::error::{Error, IoContext, Result};
use crate::remedy::Remedy;
use crate::term::Lang;

#[derive(Clone, Debug)]
enum WordFile {
    Vectors,
    Lemmas,
    Subwords,
    Dictionary(String),
}

/// Builds a model from mapped word vectors. Unless the model has a [graph](WordModel::graph), a
/// phrase's vector is the sum of its words', and no runtime is needed.
///
/// ```
/// use termbridge::words::WordModel;
/// # let folder = tempfile::tempdir()?;
/// # let path = |name: &str| folder.path().join(name);
///
/// std::fs::write(path("en.vec"), "hub 1 0\nblade 0 1\n")?;
/// std::fs::write(path("fr.vec"), "moyeu 1 0\npale 0 1\n")?;
/// let parts = WordModel::new().vectors("en", path("en.vec")).vectors("fr", path("fr.vec"));
/// let model = parts.write(path("wind"))?;
/// assert_eq!(model.encoder().map(|encoder| encoder.dimensions()), Some(2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct WordModel {
    parts: Vec<(String, WordFile, PathBuf)>,
    graph: Option<PathBuf>,
    skip_stop_words: bool,
}

impl WordModel {
    /// Makes a model that has no language yet.
    pub fn new() -> WordModel {
        WordModel::default()
    }

    fn with(mut self, lang: &str, part: WordFile, file: PathBuf) -> WordModel {
        self.parts.push((lang.to_owned(), part, file));
        self
    }

    /// Adds a language, with its mapped vectors.
    pub fn vectors(self, lang: impl AsRef<str>, file: impl Into<PathBuf>) -> WordModel {
        self.with(lang.as_ref(), WordFile::Vectors, file.into())
    }

    /// Adds a file with a lower-case form and its lemma on each line, for vectors that were trained on lemmas.
    pub fn lemmas(self, lang: impl AsRef<str>, file: impl Into<PathBuf>) -> WordModel {
        self.with(lang.as_ref(), WordFile::Lemmas, file.into())
    }

    /// Adds the fastText `.bin` that the vectors came from, which gives unseen words a vector too.
    pub fn subwords(self, lang: impl AsRef<str>, file: impl Into<PathBuf>) -> WordModel {
        self.with(lang.as_ref(), WordFile::Subwords, file.into())
    }

    /// Adds a dictionary. A word of `from` that the dictionary has is then replaced by the mean of
    /// its translations.
    pub fn dictionary(
        self,
        from: impl AsRef<str>,
        to: impl AsRef<str>,
        file: impl Into<PathBuf>,
    ) -> WordModel {
        self.with(from.as_ref(), WordFile::Dictionary(to.as_ref().to_owned()), file.into())
    }

    /// Replaces the sum of the words by an ONNX graph. The graph's input is named `words` and has
    /// the shape phrases × words × width. Its output is named `phrases`.
    pub fn graph(mut self, file: impl Into<PathBuf>) -> WordModel {
        self.graph = Some(file.into());
        self
    }

    /// Whether to leave out articles and the like, where a phrase has other words.
    pub fn skip_stop_words(mut self, skip: bool) -> WordModel {
        self.skip_stop_words = skip;
        self
    }

    /// Copies the model's files to a new folder, and opens the model there. After an error, no part
    /// of the folder is left.
    pub fn write(&self, folder: impl AsRef<Path>) -> Result<Model> {
        let folder = std::path::absolute(&folder).cannot("find", &folder)?;
        let installation = Installation::begin_new(&folder)?;
        let staging = installation.staging();
        let mut manifest = self.copy_to(&staging)?;
        manifest.name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let mut encoder = WordEncoder::new(staging.clone(), manifest);
        encoder.manifest.dimensions = encoder.measure()?;
        manifest::write_json(&staging.join(manifest::FILE), &encoder.manifest)?;
        // The encoder has the staged files mapped, and they are about to move.
        drop(encoder);
        installation.commit()?;
        Model::open(folder)
    }

    fn copy_to(&self, folder: &Path) -> Result<WordManifest> {
        let (mut words, mut copied) = (BTreeMap::<Lang, WordFiles>::new(), Vec::new());
        let mut copy = |file: &Path, name: String| {
            copied.push(folder.join(&name));
            install::copy(file, &folder.join(&name)).map(|()| name)
        };
        for (lang, part, file) in &self.parts {
            let lang = lang.parse::<Lang>()?.base();
            let tables = words.entry(lang.clone()).or_default();
            match part {
                WordFile::Vectors => tables.vectors = copy(file, format!("{lang}.vec"))?,
                WordFile::Lemmas => tables.lemmas = Some(copy(file, format!("{lang}.lemmas.tsv"))?),
                WordFile::Subwords => tables.subwords = Some(copy(file, format!("{lang}.bin"))?),
                WordFile::Dictionary(to) => {
                    let to = to.parse::<Lang>()?.base();
                    tables.dictionary = Some((to, copy(file, format!("{lang}.dictionary.tsv"))?));
                }
            }
        }
        let graph =
            self.graph.as_ref().map(|file| copy(file, "phrases.onnx".to_owned())).transpose()?;
        if words.is_empty() || words.values().any(|tables| tables.vectors.is_empty()) {
            return Err(Error::invalid("each language needs its vectors; give them")
                .with_remedy(Remedy::WordVectors));
        }
        copied.sort();
        let fingerprint =
            digest::fingerprint(&copied, &serde_json::json!([words, self.skip_stop_words]))?;
        Ok(WordManifest {
            format: manifest::FORMAT,
            name: String::new(),
            fingerprint,
            dimensions: 0,
            words,
            skip_stop_words: self.skip_stop_words,
            graph,
        })
    }
}
