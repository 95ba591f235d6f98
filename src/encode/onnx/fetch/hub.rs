//! Checkpoints from Hugging Face, or from a mirror of it.

use std::fs;
use std::path::{Path, PathBuf};

use super::Pin;
use super::download::{self, Client};
use crate::encode::onnx::cache::path_from_env;
use crate::error::Result;
use crate::progress::Reporter;

const DEFAULT_ENDPOINT: &str = "https://huggingface.co";

/// A folder that holds the pinned files: `downloads`, unless Python's cache has them already.
pub(super) fn obtain(
    repository: &str,
    files: &[Pin],
    downloads: &Path,
    reporter: &Reporter,
) -> Result<PathBuf> {
    if let Some(snapshot) = cached_by_python(repository, files) {
        return Ok(snapshot);
    }
    let client = Client::new("HF_ENDPOINT", DEFAULT_ENDPOINT);
    for file in files {
        // Mirrors may not know a commit, and the hashes pin the contents anyway.
        let url = format!("{}/{repository}/resolve/main/{}", client.base, file.name);
        client.download(&url, file, &downloads.join(file.name), reporter)?;
    }
    Ok(downloads.to_owned())
}

fn cached_by_python(repository: &str, files: &[Pin]) -> Option<PathBuf> {
    let home = || {
        let cache = path_from_env("XDG_CACHE_HOME");
        Some(cache.or_else(|| Some(std::env::home_dir()?.join(".cache")))?.join("huggingface"))
    };
    let hub = path_from_env("HF_HUB_CACHE")
        .or_else(|| Some(path_from_env("HF_HOME").or_else(home)?.join("hub")))?;
    let snapshots = hub.join(format!("models--{}/snapshots", repository.replace('/', "--")));
    (fs::read_dir(snapshots).ok()?.flatten())
        .map(|snapshot| snapshot.path())
        .find(|snapshot| files.iter().all(|pin| download::matches(&snapshot.join(pin.name), pin)))
}
