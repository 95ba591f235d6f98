//! Finds the model that an index was built with.

use std::path::Path;

use super::model::Model;
use super::onnx::{ModelFolder, missing};
use super::preset::Preset;
#[cfg(feature = "words")]
use super::words::WordEncoder;
use crate::error::{Error, ErrorKind, Result};
use crate::remedy::Remedy;

impl Model {
    /// Finds the model with this fingerprint, in the folder `hint` or else among the cached
    /// presets.
    pub(crate) fn locate(name: &str, fingerprint: &str, hint: Option<&Path>) -> Result<Model> {
        #[cfg(feature = "words")]
        // The index compares the fingerprints.
        if let Some(encoder) = hint.map(WordEncoder::open).transpose()?.flatten() {
            return Ok(Model::of_words(encoder));
        }
        let hinted = hint.and_then(|hint| ModelFolder::open(hint).ok());
        let cached = Preset::all().filter_map(|preset| preset.cached_folder().ok());
        let mut lookalike = hinted.clone();
        for folder in hinted.into_iter().chain(cached) {
            if folder.fingerprint == fingerprint {
                return Ok(Model::in_folder(folder));
            }
            if folder.manifest.name == name {
                lookalike.get_or_insert(folder);
            }
        }
        if let Some(ModelFolder { path, manifest, fingerprint: found }) = lookalike {
            let (path, other) = (path.display(), manifest.name);
            let message = format!(
                "the index was built with the model {name} ({fingerprint}), but {path} holds \
                 {other} ({found}); build the index again, or name the folder of the first"
            );
            return Err(Error::new(ErrorKind::ModelMismatch, message).with_remedy(Remedy::Model));
        }
        let place = hint.map_or(String::new(), |hint| format!("in {} or ", hint.display()));
        let cause =
            format!("the model {name} is needed, and there is no whole copy {place}in the cache");
        let error = match name.parse::<Preset>() {
            Ok(_) => missing(format!("{cause}; fetch it or name its folder"))
                .with_remedy(Remedy::Fetch { model: name.to_owned(), cuda: false }),
            Err(_) => missing(format!("{cause}; name its folder")),
        };
        Err(error.with_remedy(Remedy::Model))
    }
}
