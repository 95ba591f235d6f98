//! Checkpoints from Hugging Face, or from a mirror of it.

use std::path::{Path, PathBuf};
use std::{env, fs};

use super::download::{self, Downloader};
use crate::encode::onnx::cache::path_from_env;
use crate::encode::onnx::pins::{Pin, PinnedModel};
use crate::error::{Error, ErrorKind, Result};
use crate::progress::Reporter;

const DEFAULT_ENDPOINT: &str = "https://huggingface.co";

/// Returns a folder with the pinned files. That is a snapshot in Python's Hugging Face cache if one
/// has them all. Otherwise the files are downloaded to `downloads`.
pub(super) fn obtain(
    model: &PinnedModel,
    downloads: &Path,
    reporter: &Reporter,
) -> Result<PathBuf> {
    let repository = model.repository;
    if let Some(snapshot) = cached_by_python(repository, model.files) {
        return Ok(snapshot);
    }
    let is_on = |value: String| ["1", "ON", "YES", "TRUE"].contains(&&*value.to_uppercase());
    if env::var("HF_HUB_OFFLINE").is_ok_and(is_on) {
        let message = format!(
            "HF_HUB_OFFLINE forbids downloading {repository}; unset it, or name a model folder"
        );
        return Err(Error::new(ErrorKind::Download, message));
    }
    let mut client = Downloader::new("HF_ENDPOINT", DEFAULT_ENDPOINT);
    let token = env::var("HF_TOKEN").unwrap_or_default().trim().to_owned();
    client.token = (!token.is_empty()).then_some(token);
    download(&client, model, downloads, reporter)?;
    Ok(downloads.to_owned())
}

pub(super) fn download(
    client: &Downloader,
    PinnedModel { repository, commit, files, .. }: &PinnedModel,
    downloads: &Path,
    reporter: &Reporter,
) -> Result<()> {
    let url = |revision, file: &Pin| {
        format!("{}/{repository}/resolve/{revision}/{}", client.base, file.name)
    };
    // `main` may move on from the pinned files, but it is all that some mirrors know.
    let revision = if client.has(&url(*commit, &files[0]), reporter)? { *commit } else { "main" };
    for file in *files {
        client.download(&url(revision, file), file, &downloads.join(file.name), reporter)?;
    }
    Ok(())
}

fn cached_by_python(repository: &str, files: &[Pin]) -> Option<PathBuf> {
    let home = || {
        let cache = path_from_env("XDG_CACHE_HOME");
        Some(cache.or_else(|| Some(env::home_dir()?.join(".cache")))?.join("huggingface"))
    };
    let hub = path_from_env("HF_HUB_CACHE")
        .or_else(|| Some(path_from_env("HF_HOME").or_else(home)?.join("hub")))?;
    let snapshots = hub.join(format!("models--{}/snapshots", repository.replace('/', "--")));
    (fs::read_dir(snapshots).ok()?.flatten())
        .map(|snapshot| snapshot.path())
        .find(|snapshot| files.iter().all(|pin| download::matches(&snapshot.join(pin.name), pin)))
}
