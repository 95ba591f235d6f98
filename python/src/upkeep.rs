//! The jobs on files that need no open index: checking, repairing, shards and model folders.

use std::path::PathBuf;

use pyo3::prelude::*;
use termbridge::{Model, Preset, Shard};

use crate::arguments::{Each, parsed};
use crate::model::{GivenModel, Models};
use crate::records::record;
use crate::watch::Watch;

/// Reads every byte of an index, and returns what is damaged. A sound index gives an empty list.
#[pyfunction]
pub fn check(py: Python<'_>, path: PathBuf) -> PyResult<Vec<String>> {
    Watch::new(py, None)?.run(py, || Ok(termbridge::Index::check(path)?.faults().to_vec()))
}

/// Rebuilds all of an index that can be derived, and returns what could not be saved.
#[pyfunction]
#[pyo3(signature = (path, model = None, *, device = "auto", download = true, progress = None))]
pub fn repair(
    py: Python<'_>,
    path: PathBuf,
    model: Option<GivenModel>,
    device: &str,
    download: bool,
    progress: Option<Bound<'_, PyAny>>,
) -> PyResult<Vec<String>> {
    let watch = Watch::new(py, progress)?;
    let models = Models::new(device, download, &watch)?;
    let options = termbridge::Writer::options().progress(watch.callback());
    watch
        .run(py, || Ok(models.for_writing(options, &path, model)?.repair(&path)?.losses().to_vec()))
}

/// Encodes terms into an .npy or .safetensors file, for `Writer.import_shard` on another machine.
#[pyfunction]
#[pyo3(signature = (path, lang, terms, model = GivenModel::Named("labse".into()), *, device = "auto", download = true, progress = None))]
pub fn write_shard(
    py: Python<'_>,
    path: PathBuf,
    lang: &str,
    terms: Each<String>,
    model: GivenModel,
    device: &str,
    download: bool,
    progress: Option<Bound<'_, PyAny>>,
) -> PyResult<Py<PyAny>> {
    let watch = Watch::new(py, progress)?;
    let models = Models::new(device, download, &watch)?;
    let write = || Shard::write(path, &models.get(model)?, lang, terms.0, watch.callback());
    record(py, "CommitReport", &watch.run(py, write)?)
}

/// Downloads a preset and ONNX Runtime, and returns the model's folder.
///
/// With `to`, both go into that one movable folder, for a machine with no network.
#[pyfunction]
#[pyo3(signature = (name = "labse", *, to = None, device = "cpu", progress = None))]
pub fn fetch_model(
    py: Python<'_>,
    name: &str,
    to: Option<PathBuf>,
    device: &str,
    progress: Option<Bound<'_, PyAny>>,
) -> PyResult<Option<PathBuf>> {
    let watch = Watch::new(py, progress)?;
    let preset = parsed::<Preset>(name)?.with_device(parsed(device)?).progress(watch.callback());
    let model =
        watch.run(py, || to.map_or_else(|| preset.fetch(), |folder| preset.fetch_to(folder)))?;
    Ok(model.location().map(PathBuf::from))
}

/// Converts a BERT or XLM-R sentence-transformers folder to a model folder.
#[pyfunction]
pub fn export_model(py: Python<'_>, source: PathBuf, folder: PathBuf) -> PyResult<()> {
    Watch::new(py, None)?.run(py, || Model::export(source, folder).map(drop))
}
