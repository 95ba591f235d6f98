//! Gets presets and the runtime onto this machine. Nothing else in the crate downloads.

mod download;
mod hub;
mod wheel;

use std::fs;
use std::path::{Component, Path};

use super::device::{Device, Precision};
use super::folder::ModelFolder;
use super::install::{self, Installation};
use super::pins::PinnedModel;
use super::run::runtime;
pub(crate) use super::run::runtime::lacks_cuda;
use super::{import, manifest, unusable};
use crate::error::{ErrorKind, Result};
use crate::progress::Reporter;

/// Makes sure that the model in a folder has a runtime for the device.
pub(crate) fn ensure_runtime(model: &Path, device: Device, reporter: &Reporter) -> Result<()> {
    device.check()?;
    let install = |device| wheel::install(&runtime::cache_path(device)?, device, reporter);
    if device == Device::Auto && lacks_cuda(model) {
        return install_both(install, || runtime::is_available(model, Device::Cpu));
    }
    if runtime::is_available(model, device) {
        return Ok(());
    }
    install(device)
}

/// Installs the runtimes for the CPU and for CUDA. The CPU's comes first, because that build loads
/// on older systems, and is enough if the other cannot be downloaded.
fn install_both(install: impl Fn(Device) -> Result<()>, has_any: impl Fn() -> bool) -> Result<()> {
    match install(Device::Cpu).and_then(|()| install(Device::Cuda)) {
        Err(error) if error.kind() != ErrorKind::Cancelled && has_any() => Ok(()),
        outcome => outcome,
    }
}

/// The copy of this preset in `folder`, in whatever precisions it has.
pub(crate) fn installed(model: &PinnedModel, folder: &Path) -> Option<ModelFolder> {
    ModelFolder::open(folder).ok().filter(|found| found.manifest.name == model.name)
}

/// Opens the preset in `folder`. Unless the folder holds a whole copy with these precisions, the preset
/// is first downloaded and converted.
pub(crate) fn ensure_model(
    model: &PinnedModel,
    precisions: &[Precision],
    folder: &Path,
    reporter: &Reporter,
) -> Result<ModelFolder> {
    if let Some(found) = installed(model, folder).filter(|found| found.has(precisions)) {
        return Ok(found);
    }
    let installation = Installation::begin(folder, reporter)?;
    let manifest = match installed(model, folder) {
        // Whoever held the lock may have done the work.
        Some(found) if found.has(precisions) => return Ok(found),
        partial => partial.map(|found| found.manifest),
    };
    let finish = if manifest.is_some() { Installation::extend } else { Installation::commit };
    let source = hub::obtain(model, &installation.downloads(), reporter)?;
    import::convert(
        &source,
        (model.name, manifest),
        precisions,
        &installation.staging(),
        reporter,
    )?;
    finish(installation)?;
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
            let is_inward = |part| matches!(part, Component::Normal(_) | Component::CurDir);
            if !file.components().all(is_inward) {
                let message = format!("{} is outside the folder; move it in", file.display());
                return Err(unusable(message).within(model.path.display()));
            }
            install::copy(&model.path.join(file), &installation.staging().join(file))?;
        }
        installation.commit()?;
    }
    wheel::install(&target.join(runtime::BUNDLED), device, reporter)
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;
    use crate::error::Error;

    #[test]
    fn auto_fetches_both_runtimes_and_can_do_without_cudas() {
        use Device::{Cpu, Cuda};
        use ErrorKind::{Cancelled, Download};
        for (failure, expected, error) in [
            (None, &[Cpu, Cuda][..], None),
            (Some((Cuda, Download)), &[Cpu], None),
            (Some((Cuda, Cancelled)), &[Cpu], Some(Cancelled)),
            (Some((Cpu, Download)), &[], Some(Download)),
        ] {
            let fetched = RefCell::new(Vec::new());
            let install = |device| match failure {
                Some((failing, kind)) if failing == device => Err(Error::new(kind, "")),
                _ => {
                    fetched.borrow_mut().push(device);
                    Ok(())
                }
            };
            let outcome = install_both(install, || !fetched.borrow().is_empty());
            assert_eq!(outcome.err().map(|error| error.kind()), error);
            assert_eq!(fetched.into_inner(), expected);
        }
    }
}
