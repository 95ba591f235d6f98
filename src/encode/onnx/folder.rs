//! A model folder: a manifest and the files that it names.

use std::path::{self, Path, PathBuf};

use serde_json::json;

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
        let absent = named_files(&manifest).find(|file| !path.join(file).is_file());
        if let Some(file) = install::damaged_file(&path).or(absent.cloned()) {
            let message = format!(
                "the model in {shown} lacks all or part of {file}; copy it again, or write it anew"
            );
            return Err(missing(message).with_remedy(restore(Some(manifest.name))));
        }
        let stated = manifest.fingerprint.clone();
        let mut folder = ModelFolder { path, manifest, fingerprint: String::new() };
        folder.fingerprint = stated.map_or_else(|| folder.hash_files(), Ok)?;
        Ok(folder)
    }

    pub fn has(&self, precisions: &[super::Precision]) -> bool {
        precisions.iter().all(|precision| self.manifest.graphs.contains_key(precision))
    }

    /// The model's files, relative to the folder: those that the manifest names, and the weights
    /// that exporters put beside a graph.
    pub(super) fn files(&self) -> Vec<String> {
        let beside = |graph| [format!("{graph}.data"), format!("{graph}_data")];
        let weights = self.manifest.graphs.values().flat_map(beside);
        let weights = weights.filter(|file| self.path.join(file).is_file());
        named_files(&self.manifest).cloned().chain(weights).collect()
    }

    /// Hashes every file, to give a fingerprint to a model whose manifest states none.
    fn hash_files(&self) -> Result<String> {
        let paths: Vec<_> = self.files().iter().map(|file| self.path.join(file)).collect();
        let OnnxManifest { output, pooling, prompt, lowercase, max_tokens, .. } = &self.manifest;
        digest::fingerprint(&paths, &json!([output, pooling, prompt, lowercase, max_tokens]))
    }
}

fn named_files(manifest: &OnnxManifest) -> impl Iterator<Item = &String> {
    let tables = manifest.inputs.values().filter_map(|input| match input {
        GraphInput::TokenVectors(rows) => Some(&rows.file),
        _ => None,
    });
    manifest.graphs.values().chain(tables).chain([&manifest.tokenizer])
}
