//! Finds the ONNX Runtime library, and loads it once for the process.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::error::Error as _;
use std::path::{self, Path, PathBuf};

use once_cell::sync::OnceCell;
use ort::LoadDynamicError;

use super::session::Environment;
use crate::encode::onnx::device::{Device, has_nvidia_driver};
use crate::encode::onnx::{cache, install, missing, unusable};
use crate::error::Result;
use crate::remedy::Remedy;

/// The release of ONNX Runtime that is fetched. Any release from 1.21 on can be loaded.
pub(crate) const VERSION: &str = "1.32.0";
/// The subfolder in which a model folder carries its own runtime.
pub(crate) const BUNDLED: &str = "runtime";
const OVERRIDE: &str = "ORT_DYLIB_PATH";
/// What the fetched library needs of the system.
const NEEDS: &str = if cfg!(windows) {
    "the Visual C++ runtime"
} else if cfg!(target_os = "macos") {
    "macOS 14 or later"
} else if cfg!(target_arch = "aarch64") {
    "glibc 2.28 or later, and 2.34 for CUDA"
} else {
    "glibc 2.28 or later"
};

/// A library that the host has named.
pub(crate) static PREFERRED: OnceCell<PathBuf> = OnceCell::new();

pub(crate) fn library_name() -> String {
    format!("{DLL_PREFIX}onnxruntime{DLL_SUFFIX}")
}

/// Where the cache keeps the build for a device. The CUDA build runs on the CPU too.
pub(crate) fn cache_path(device: Device) -> Result<PathBuf> {
    let build = if device == Device::Cuda { "cuda" } else { "cpu" };
    Ok(cache::root()?.join("runtimes").join(format!("onnxruntime-{VERSION}-{build}")))
}

/// Whether the folder holds a whole runtime that serves the device.
pub(crate) fn is_installed(folder: &Path, device: Device) -> bool {
    serves(&folder.join(library_name()), device) && install::damaged_file(folder).is_none()
}

fn serves(library: &Path, device: Device) -> bool {
    let cuda_provider = format!("{DLL_PREFIX}onnxruntime_providers_cuda{DLL_SUFFIX}");
    library.is_file() && (device != Device::Cuda || library.with_file_name(cuda_provider).is_file())
}

/// Whether [`load`] would find a library. The system's own library has to be loaded to tell, so
/// that one is tried last.
pub(crate) fn is_available(model: &Path, device: Device) -> bool {
    cache::path_from_env(OVERRIDE).is_some()
        || !installed(model, device).is_empty()
        || (device != Device::Cuda && ort::init_from(library_name()).is_ok())
}

/// Whether the machine has a GPU, and no runtime for CUDA is in the cache. The answer is no if the
/// host or the model's folder brings a runtime, since someone chose that one.
#[cfg(feature = "fetch")]
pub(crate) fn lacks_cuda(model: &Path) -> bool {
    let is_cached_for_cpu = |library: &PathBuf| {
        let folder = cache_path(Device::Cpu).ok().and_then(|folder| path::absolute(folder).ok());
        library.parent() == folder.as_deref()
    };
    has_nvidia_driver()
        && cache::path_from_env(OVERRIDE).is_none()
        && installed(model, Device::Cpu).iter().all(is_cached_for_cpu)
}

/// The host's library, and those in the model's folder and in the cache, best first.
fn installed(model: &Path, device: Device) -> Vec<PathBuf> {
    // A process loads one library for good, so with a GPU it takes the one that can do both.
    let mut builds = [Device::Cpu, Device::Cuda];
    if has_nvidia_driver() {
        builds.reverse();
    }
    let own = [model.join(BUNDLED)]
        .into_iter()
        .chain(builds.into_iter().filter_map(|build| cache_path(build).ok()))
        .filter(|folder| is_installed(folder, device))
        .filter_map(|folder| path::absolute(folder.join(library_name())).ok());
    // An old wheel's library must not count, or no working one would be fetched.
    let works = |library: &&PathBuf| serves(library, device) && ort::init_from(library).is_ok();
    let preferred = PREFERRED.get().filter(works);
    preferred.cloned().into_iter().chain(own).collect()
}

/// Returns the process's runtime, which the first call loads. A failure is not remembered, so a
/// later call succeeds once the runtime has been fetched.
pub(super) fn load(model: &Path, device: Device) -> Result<&'static Environment> {
    static ENVIRONMENT: OnceCell<Environment> = OnceCell::new();
    ENVIRONMENT.get_or_try_init(|| {
        load_library(model, device)?;
        Environment::new().map_err(|cause| {
            unusable(format!("ONNX Runtime does not start: {cause}; point {OVERRIDE} at another"))
        })
    })
}

/// Loads the first library that works. If the host has already loaded one through `ort`, that
/// library is used.
fn load_library(model: &Path, device: Device) -> Result<()> {
    let lacking = |message: String| {
        let (model, cuda) = (model.display().to_string(), device == Device::Cuda);
        missing(message).with_remedy(Remedy::Fetch { model, cuda })
    };
    if let Some(library) = cache::path_from_env(OVERRIDE) {
        return ort::init_from(library).map(drop).map_err(|cause| {
            let cause = describe(&cause);
            lacking(format!(
                "{OVERRIDE} does not name ONNX Runtime 1.21 or later ({cause}); correct it, or \
                 unset it and fetch the runtime"
            ))
        });
    }
    let mut refusal = None;
    for library in installed(model, device) {
        match ort::init_from(library) {
            Ok(_) => return Ok(()),
            Err(cause) => refusal = refusal.or(Some(describe(&cause))),
        }
    }
    ort::init_from(library_name()).map(drop).map_err(|system| match refusal {
        Some(cause) => lacking(format!(
            "ONNX Runtime cannot be used ({cause}), and Microsoft's build needs {NEEDS}; point \
             {OVERRIDE} at a build for this system, or delete that copy's folder and fetch it again"
        )),
        None => lacking(format!(
            "ONNX Runtime 1.21 or later is needed, and is not on this machine ({}); point \
             {OVERRIDE} at the library, or fetch it",
            describe(&system)
        )),
    })
}

/// Describes a failure to load, with the message of the system's loader, which `ort` leaves out.
fn describe(failure: &LoadDynamicError) -> String {
    if let LoadDynamicError::Dlopen { error, path } = failure
        && let Some(words) = error.source()
    {
        return format!("cannot load {}: {words}", path.display());
    }
    failure.to_string()
}
