//! A model folder: a manifest and the files that it names.

use std::path::{self, Path, PathBuf};

use super::manifest::{self, Input, Manifest};
use super::{Preset, digest, install, missing};
use crate::error::{IoContext, Result};

/// A folder whose manifest has been read, and whose files are all there.
#[derive(Clone, Debug)]
pub(crate) struct Folder {
    pub path: PathBuf,
    pub(super) manifest: Manifest,
    pub(super) fingerprint: String,
}

impl Folder {
    pub fn open(path: &Path) -> Result<Folder> {
        let path = path::absolute(path).cannot("find", path)?;
        let shown = path.display();
        let incomplete = |file: &str, name: &str| {
            let remedy = match name.parse::<Preset>() {
                Ok(_) => format!("run `termbridge model fetch {name} --to {shown}`"),
                Err(_) => "copy it again, or run `termbridge model export` again".to_owned(),
            };
            missing(format!("the model in {shown} lacks all or part of {file}; {remedy}"))
        };

        if !path.join(manifest::FILE).is_file() {
            let remedy = if path.join("modules.json").is_file() {
                format!("convert it with `termbridge model export {shown} OUT`")
            } else {
                "make one with `termbridge model fetch --to` or `termbridge model export`".into()
            };
            let file = manifest::FILE;
            return Err(missing(format!("{shown} is not a model folder (no {file}); {remedy}")));
        }
        let manifest = Manifest::read(&path.join(manifest::FILE))?;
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
        Ok(Folder { path, manifest, fingerprint })
    }

    /// The model's files, relative to the folder, the manifest apart.
    #[cfg(feature = "fetch")]
    pub(super) fn files(&self) -> Vec<String> {
        files(&self.path, &self.manifest)
    }
}

fn named_files(manifest: &Manifest) -> impl Iterator<Item = &String> {
    let tables = manifest.inputs.values().filter_map(|input| match input {
        Input::TokenVectors { file, .. } => Some(file),
        _ => None,
    });
    manifest.graphs.values().chain(tables).chain([&manifest.tokenizer])
}

/// The named files, and the weights that exporters put beside a graph.
fn files(folder: &Path, manifest: &Manifest) -> Vec<String> {
    let weights = manifest
        .graphs
        .values()
        .flat_map(|graph| [format!("{graph}.data"), format!("{graph}_data")])
        .filter(|file| folder.join(file).is_file());
    named_files(manifest).cloned().chain(weights).collect()
}

/// For a manifest that states none. Reads every file.
fn fingerprint(folder: &Path, manifest: &Manifest) -> Result<String> {
    let paths: Vec<_> = files(folder, manifest).iter().map(|file| folder.join(file)).collect();
    let Manifest { output, pooling, prompt, lowercase, max_tokens, .. } = manifest;
    digest::fingerprint(
        &paths,
        &serde_json::json!([output, pooling, prompt, lowercase, max_tokens]),
    )
}
