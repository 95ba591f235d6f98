//! Phrases to vectors by way of their words: a sum, or a trained graph.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use once_cell::sync::OnceCell;

use super::guesser::Guesser;
use super::lemmas::Lemmas;
use super::manifest::{WordFiles, WordManifest};
use super::vectors::{WordVectors, unit};
use crate::encode::encoder::Encoder;
use crate::encode::onnx::{Composer, manifest};
use crate::encode::parallel::Workers;
use crate::error::{Error, ErrorKind, IoContext, Result};
use crate::format::Input;
use crate::format::vectors::word_lists;
use crate::remedy::Remedy;
use crate::term::Lang;
use crate::term::words::StopWords;

pub(crate) struct WordEncoder {
    pub path: PathBuf,
    pub manifest: WordManifest,
    pub composer: Option<Composer>,
    languages: BTreeMap<Lang, OnceCell<WordTables>>,
}

struct WordTables {
    vectors: WordVectors,
    lemmas: Lemmas,
    guesser: Option<Guesser>,
    translations: HashMap<String, Vec<String>>,
    stop_words: StopWords,
}

impl WordEncoder {
    /// Opens a model folder, or returns `None` if it holds another kind of model.
    pub fn open(folder: &Path) -> Result<Option<WordEncoder>> {
        let file = folder.join(manifest::FILE);
        let is_ours = |json: serde_json::Value| {
            json["format"] == manifest::FORMAT && json.get("words").is_some()
        };
        if !manifest::read_json(&file).is_ok_and(is_ours) {
            return Ok(None);
        }
        let folder = std::path::absolute(folder).cannot("find", folder)?;
        Ok(Some(WordEncoder::new(folder, manifest::read_json(&file)?)))
    }

    pub(crate) fn new(path: PathBuf, manifest: WordManifest) -> WordEncoder {
        let composer = manifest.graph.as_ref().map(|graph| Composer::new(&path, graph));
        let languages = manifest.words.keys().map(|lang| (lang.clone(), OnceCell::new())).collect();
        WordEncoder { path, manifest, composer, languages }
    }

    /// Loads every part, and returns the length of a phrase's vector.
    pub fn measure(&self) -> Result<usize> {
        let mut widths = Vec::new();
        for lang in self.languages.keys() {
            widths.push(self.language(lang)?.vectors.dimensions());
            self.translated_into(lang)?;
        }
        widths.dedup();
        let [width] = widths[..] else {
            return Err(Error::invalid(format!(
                "the languages' vectors have {widths:?} dimensions; bring them into one space"
            ))
            .with_remedy(Remedy::Map));
        };
        let Some(composer) = &self.composer else { return Ok(width) };
        Ok(composer.run(&[vec![0.0; width]])?.len())
    }

    fn language(&self, lang: &Lang) -> Result<&WordTables> {
        let lang = lang.base();
        let Some(loaded) = self.languages.get(&lang) else {
            let known = Vec::from_iter(self.languages.keys().map(Lang::as_str)).join(", ");
            let name = self.name();
            let message =
                format!("the model {name} has no words in {lang}; its languages are {known}");
            return Err(Error::new(ErrorKind::UnknownLanguage, message));
        };
        loaded.get_or_try_init(|| self.load(&lang, &self.manifest.words[&lang]))
    }

    fn load(&self, lang: &Lang, tables: &WordFiles) -> Result<WordTables> {
        let file = |name: &String| self.path.join(name);
        let vectors = WordVectors::read(file(&tables.vectors))?;
        let lemmas = match &tables.lemmas {
            Some(name) => Lemmas::read(file(name))?,
            None => Lemmas::default(),
        };
        let guesser =
            tables.subwords.as_ref().map(|name| Guesser::new(file(name), &vectors)).transpose()?;
        let mut translations: HashMap<String, Vec<String>> = HashMap::new();
        if let Some((_, name)) = &tables.dictionary {
            for pair in word_lists::read_dictionary(&Input::new(file(name)))? {
                let [word, translation] = pair.map(|word| word.to_lowercase());
                translations.entry(word).or_default().push(translation);
            }
        }
        Ok(WordTables { vectors, lemmas, guesser, translations, stop_words: StopWords::new(lang) })
    }

    fn translated_into(&self, lang: &Lang) -> Result<Option<&WordTables>> {
        let dictionary =
            self.manifest.words.get(&lang.base()).and_then(|tables| tables.dictionary.as_ref());
        dictionary.map(|(to, _)| self.language(to)).transpose()
    }
}

impl WordTables {
    /// A word's vector, at unit length. A word that the dictionary translates gets the sum of its
    /// translations' vectors in `other`. Any other word gets its own vector, or else a guessed one.
    fn vector(&self, word: &str, other: Option<&WordTables>) -> Option<Vec<f32>> {
        let translated = other.zip(self.translations.get(word)).and_then(|(other, words)| {
            sum(words.iter().filter_map(|word| other.vectors.get(other.lemmas.of(word))).map(unit))
        });
        let found = translated.or_else(|| self.vectors.get(word).map(<[f32]>::to_vec));
        found.or_else(|| self.guesser.as_ref()?.vector(word)).map(|vector| unit(&vector))
    }
}

/// The sum of some vectors, or `None` if there are none or they add up to zero.
fn sum(vectors: impl Iterator<Item = Vec<f32>>) -> Option<Vec<f32>> {
    let sum = vectors.reduce(|sum, vector| sum.iter().zip(vector).map(|(a, b)| a + b).collect());
    sum.filter(|sum| sum.iter().any(|&x| x != 0.0))
}

impl Encoder for WordEncoder {
    fn name(&self) -> &str {
        &self.manifest.name
    }

    fn fingerprint(&self) -> &str {
        &self.manifest.fingerprint
    }

    fn dimensions(&self) -> usize {
        self.manifest.dimensions
    }

    fn encode(&self, lang: &Lang, phrases: &[&str]) -> Result<Vec<Option<Vec<f32>>>> {
        let (own, other) = (self.language(lang)?, self.translated_into(lang)?);
        let encode = |phrase: &&str| {
            let mut words = own.lemmas.split(phrase, |word| own.vectors.get(word).is_some());
            if self.manifest.skip_stop_words && !words.iter().all(|word| own.stop_words.has(word)) {
                words.retain(|word| !own.stop_words.has(word));
            }
            let vectors: Vec<Vec<f32>> =
                words.iter().filter_map(|word| own.vector(word, other)).collect();
            match &self.composer {
                Some(composer) if !vectors.is_empty() => composer.run(&vectors).map(Some),
                _ => Ok(sum(vectors.into_iter())),
            }
        };
        Workers::for_phrases(phrases.len()).map(phrases, encode)
    }
}
