//! Gets presets and the runtime onto this machine. Nothing else in the crate uses the network.

mod download;
mod hub;
pub(crate) mod pins;
mod wheel;

use std::fs;
use std::path::{Component, Path};

pub(crate) use pins::PinnedModel;

use super::device::Device;
use super::folder::ModelFolder;
use super::install::{self, Installation};
use super::run::runtime;
use super::{import, manifest, unusable};
use crate::error::Result;
use crate::progress::Reporter;

/// Makes sure that the model in a folder has a runtime for the device.
pub(crate) fn ensure_runtime(model: &Path, device: Device, reporter: &Reporter) -> Result<()> {
    device.check()?;
    if runtime::is_available(model, device) {
        return Ok(());
    }
    wheel::install(&runtime::cache_path(device)?, device, reporter)
}

/// Opens the preset in `folder`, first downloading and converting it if it is not all there.
pub(crate) fn ensure_model(
    name: &str,
    repository: &str,
    checkpoint: &PinnedModel,
    folder: &Path,
    reporter: &Reporter,
) -> Result<ModelFolder> {
    let installed = || ModelFolder::open(folder).ok().filter(|found| found.manifest.name == name);
    if let Some(found) = installed() {
        return Ok(found);
    }
    let installation = Installation::begin(folder, reporter)?;
    // Whoever held the lock may have done the work.
    if let Some(found) = installed() {
        return Ok(found);
    }
    let source = hub::obtain(repository, checkpoint, &installation.downloads(), reporter)?;
    import::convert(&source, name, &installation.staging(), reporter)?;
    installation.commit()?;
    ModelFolder::open(folder)
}

/// Makes `target` hold the model, and a runtime for the device.
pub(crate) fn bundle(
    model: &ModelFolder,
    target: &Path,
    device: Device,
    reporter: &Reporter,
) -> Result<()> {
    if fs::canonicalize(target).ok() != fs::canonicalize(&model.path).ok() {
        let installation = Installation::begin(target, reporter)?;
        for file in model.files().iter().map(Path::new).chain([Path::new(manifest::FILE)]) {
            if !file
                .components()
                .all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
            {
                let message = format!("{} is outside the folder; move it in", file.display());
                return Err(unusable(message).within(model.path.display()));
            }
            install::copy(&model.path.join(file), &installation.staging().join(file))?;
        }
        installation.commit()?;
    }
    wheel::install(&target.join(runtime::BUNDLED), device, reporter)
}
