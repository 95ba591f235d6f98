//! The user's cache of models and runtimes.

use std::env;
use std::path::PathBuf;

use etcetera::BaseStrategy;

use super::missing;
use crate::error::Result;

/// The cache's folder, which need not exist yet.
pub(crate) fn root() -> Result<PathBuf> {
    path_from_env("TERMBRIDGE_CACHE")
        .or_else(|| Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("termbridge")))
        .ok_or_else(|| {
            missing("there is no home folder to keep models in; set TERMBRIDGE_CACHE to a folder")
        })
}

pub(super) fn path_from_env(variable: &str) -> Option<PathBuf> {
    env::var_os(variable).filter(|value| !value.is_empty()).map(PathBuf::from)
}
