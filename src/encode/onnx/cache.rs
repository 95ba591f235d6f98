//! The user's cache of models and runtimes, and the search for an index's model.

use std::env;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

use super::{Folder, Preset, missing};
use crate::error::{Error, ErrorKind, Result};

/// The cache's folder, which need not exist yet.
pub(super) fn root() -> Result<PathBuf> {
    path_from_env("TERMBRIDGE_CACHE")
        .or_else(|| Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("termbridge")))
        .ok_or_else(|| {
            missing("there is no home folder to keep models in; set TERMBRIDGE_CACHE to a folder")
        })
}

pub(super) fn path_from_env(variable: &str) -> Option<PathBuf> {
    env::var_os(variable).filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// The model with this fingerprint, at the hint or else among the cached presets.
pub(crate) fn locate(name: &str, fingerprint: &str, hint: Option<&Path>) -> Result<Folder> {
    let hinted = hint.and_then(|hint| Folder::open(hint).ok()).map(|folder| (folder, true));
    let cached = Preset::all().filter_map(|preset| preset.cached_folder().ok()).map(|folder| {
        let same_name = folder.manifest.name == name;
        (folder, same_name)
    });

    let mut lookalike = None;
    for (folder, could_be_taken_for_it) in hinted.into_iter().chain(cached) {
        if folder.fingerprint == fingerprint {
            return Ok(folder);
        }
        if could_be_taken_for_it {
            lookalike.get_or_insert(folder);
        }
    }
    if let Some(Folder { path, manifest, fingerprint: found }) = lookalike {
        let message = format!(
            "the index was built with the model {name} ({fingerprint}), but {} holds {} \
             ({found}); give the first with --model DIR, or build the index again",
            path.display(),
            manifest.name,
        );
        return Err(Error::new(ErrorKind::ModelMismatch, message));
    }
    let place = hint.map_or(String::new(), |hint| format!("in {} or ", hint.display()));
    let fetch = name
        .parse::<Preset>()
        .map_or(String::new(), |_| format!("run `termbridge model fetch {name}`, or "));
    Err(missing(format!(
        "the model {name} is needed, and there is no whole copy {place}in the cache; \
         {fetch}give its folder with --model DIR"
    )))
}
