//! A model folder: a manifest and the files that it names.

use std::path::{self, Path, PathBuf};

use super::manifest::{self, GraphInput, OnnxManifest};
use super::{digest, install, missing};
use crate::error::{IoContext, Result};
use crate::remedy::Remedy;

/// A folder whose manifest has been read, and whose files are all there.
#[derive(Clone, Debug)]
pub(crate) struct ModelFolder {
    pub path: PathBuf,
    pub manifest: OnnxManifest,
    pub fingerprint: String,
}

impl ModelFolder {
    pub fn open(path: &Path) -> Result<ModelFolder> {
        let path = path::absolute(path).cannot("find", path)?;
        let shown = path.display();
        let restore = |model| Remedy::Restore { model, folder: path.clone() };
        let incomplete = |file: &str, name: &str| {
            missing(format!(
                "the model in {shown} lacks all or part of {file}; copy it again, or write it anew"
            ))
            .with_remedy(restore(Some(name.to_owned())))
        };

        if !path.join(manifest::FILE).is_file() {
            let (advice, remedy) = match path.join("modules.json").is_file() {
                true => ("convert it", Remedy::Convert(path.clone())),
                false => ("make one", restore(None)),
            };
            let message =
                format!("{shown} is not a model folder (no {}); {advice}", manifest::FILE);
            return Err(missing(message).with_remedy(remedy));
        }
        let manifest = OnnxManifest::read(&path.join(manifest::FILE))?;
        if let Some(file) = install::damaged_file(&path) {
            return Err(incomplete(&file, &manifest.name));
        }
        if let Some(file) = named_files(&manifest).find(|file| !path.join(file).is_file()) {
            return Err(incomplete(file, &manifest.name));
        }
        let fingerprint = match &manifest.fingerprint {
            Some(stated) => stated.clone(),
            None => fingerprint(&path, &manifest)?,
        };
        Ok(ModelFolder { path, manifest, fingerprint })
    }

    /// The model's files, relative to the folder, the manifest apart.
    #[cfg(feature = "fetch")]
    pub(super) fn files(&self) -> Vec<String> {
        files(&self.path, &self.manifest)
    }
}

fn named_files(manifest: &OnnxManifest) -> impl Iterator<Item = &String> {
    let tables = manifest.inputs.values().filter_map(|input| match input {
        GraphInput::TokenVectors { file, .. } => Some(file),
        _ => None,
    });
    manifest.graphs.values().chain(tables).chain([&manifest.tokenizer])
}

/// The named files, and the weights that exporters put beside a graph.
fn files(folder: &Path, manifest: &OnnxManifest) -> Vec<String> {
    let weights = manifest
        .graphs
        .values()
        .flat_map(|graph| [format!("{graph}.data"), format!("{graph}_data")])
        .filter(|file| folder.join(file).is_file());
    named_files(manifest).cloned().chain(weights).collect()
}

/// For a manifest that states none. Reads every file.
fn fingerprint(folder: &Path, manifest: &OnnxManifest) -> Result<String> {
    let paths: Vec<_> = files(folder, manifest).iter().map(|file| folder.join(file)).collect();
    let OnnxManifest { output, pooling, prompt, lowercase, max_tokens, .. } = manifest;
    digest::fingerprint(
        &paths,
        &serde_json::json!([output, pooling, prompt, lowercase, max_tokens]),
    )
}
