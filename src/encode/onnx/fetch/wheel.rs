//! ONNX Runtime from Microsoft's wheel on a Python package index. No Python is needed.

use std::env::consts::{ARCH, OS};
use std::fs::File;
use std::io;
use std::path::Path;

use oxiri::Iri;
use zip::ZipArchive;

use super::download::Downloader;
use crate::encode::onnx::device::Device;
use crate::encode::onnx::install::{self, Installation};
use crate::encode::onnx::missing;
use crate::encode::onnx::pins::WHEELS;
use crate::encode::onnx::run::runtime;
use crate::error::{IoContext, Result};
use crate::progress::Reporter;

const DEFAULT_INDEX: &str = "https://pypi.org/simple";

/// Makes the folder hold the runtime for the device, copied from the cache or else downloaded.
pub(super) fn install(folder: &Path, device: Device, reporter: &Reporter) -> Result<()> {
    if runtime::is_installed(folder, device) {
        return Ok(());
    }
    let installation = Installation::begin(folder, reporter)?;
    // Whoever held the lock may have done the work.
    if runtime::is_installed(folder, device) {
        return Ok(());
    }
    match runtime::cache_path(device).ok().filter(|cached| runtime::is_installed(cached, device)) {
        Some(cached) => install::copy_installed(&cached, &installation.staging())?,
        None => download(&installation, device, reporter)?,
    }
    installation.commit()
}

fn download(installation: &Installation, device: Device, reporter: &Reporter) -> Result<()> {
    let (project, prefix, build) = match device {
        Device::Cuda => ("onnxruntime-gpu", "onnxruntime_gpu-", "CUDA build"),
        _ => ("onnxruntime", "onnxruntime-", "build"),
    };
    let mut own = WHEELS.iter().filter(|&&(os, arch, _)| (os, arch) == (OS, ARCH));
    let Some((.., wheel)) = own.find(|(.., wheel)| wheel.name.starts_with(prefix)) else {
        return Err(missing(format!(
            "Microsoft has no {build} of ONNX Runtime for {OS} on {ARCH}; install 1.21 or \
             later yourself, and point ORT_DYLIB_PATH at the library"
        )));
    };
    let client = Downloader::new("PIP_INDEX_URL", DEFAULT_INDEX);
    let page_url = format!("{}/{project}/", client.base);
    let page = client.text(&page_url, reporter)?;
    let link = find_link(&page, wheel.name)
        .and_then(|link| resolve(&page_url, &link))
        .ok_or_else(|| client.failure(&page_url, format!("it lists no {}", wheel.name)))?;

    let archive = installation.downloads().join(wheel.name);
    client.download(&link, wheel, &archive, reporter)?;
    unpack(&archive, &installation.staging()).cannot("unpack", &archive)
}

/// The address of a file on a project's page of the simple repository API.
fn find_link(page: &str, file: &str) -> Option<String> {
    (page.split("href=").skip(1))
        .filter_map(|rest| rest.get(1..)?.split(['"', '\'', '#']).next())
        .find(|link| link.split('?').next().is_some_and(|path| path.ends_with(file)))
        .map(|link| link.replace("&amp;", "&"))
}

/// Makes a link absolute, since mirrors link to their files by relative addresses.
fn resolve(page: &str, link: &str) -> Option<String> {
    Some(Iri::parse(page).ok()?.resolve(link).ok()?.into_inner())
}

fn unpack(archive: &Path, target: &Path) -> io::Result<()> {
    let mut archive = ZipArchive::new(io::BufReader::new(File::open(archive)?))?;
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index)?;
        let path = entry.enclosed_name().unwrap_or_default();
        if let Some(name) = installed_name(&path.file_name().unwrap_or_default().to_string_lossy())
        {
            io::copy(&mut entry, &mut File::create(target.join(name))?)?;
        }
    }
    Ok(())
}

/// The name to install a wheel's file under, or `None` unless the file is a needed library or a
/// licence.
fn installed_name(file: &str) -> Option<String> {
    let (stem, extension) = file.split_once('.').unwrap_or((file, ""));
    let is_library = extension.split('.').any(|part| ["so", "dylib", "dll"].contains(&part));
    match stem.trim_start_matches("lib") {
        "onnxruntime" if is_library => Some(runtime::library_name()),
        "onnxruntime_providers_shared" | "onnxruntime_providers_cuda" => Some(file.to_owned()),
        "LICENSE" | "ThirdPartyNotices" => Some(file.to_owned()),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_are_found_and_resolved() {
        let page = "https://mirror.example/pypi/simple/ort/";
        for (link, resolved) in [
            ("https://files.example/a.whl#sha256=0", "https://files.example/a.whl"),
            ("//files.example/a.whl", "https://files.example/a.whl"),
            ("/files/a.whl?x=1&amp;y=2", "https://mirror.example/files/a.whl?x=1&y=2"),
            ("../../files/a.whl", "https://mirror.example/pypi/files/a.whl"),
            ("a.whl", "https://mirror.example/pypi/simple/ort/a.whl"),
        ] {
            let html = format!("<a href='b.whl'>b.whl</a><a href=\"{link}\">a.whl</a>");
            assert_eq!(resolve(page, &find_link(&html, "a.whl").unwrap()).unwrap(), resolved);
        }
        assert_eq!(find_link("<a href=\"b.whl\">a.whl</a>", "a.whl"), None);
    }

    #[test]
    fn every_platforms_library_is_kept_and_python_is_not() {
        for file in ["libonnxruntime.so.1.32.0", "libonnxruntime.1.32.0.dylib", "onnxruntime.dll"] {
            assert_eq!(installed_name(file), Some(runtime::library_name()));
        }
        assert_eq!(installed_name("onnxruntime_pybind11_state.so"), None);
        assert!(WHEELS.iter().all(|(.., wheel)| wheel.name.contains(runtime::VERSION)));
    }
}
