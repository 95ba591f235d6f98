//! The argument `model`: a name, a folder, or an object that encodes.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use pyo3::exceptions::PyException;
use pyo3::prelude::*;
use termbridge::{
    Encoder, Error, ErrorKind, Lang, Model, ModelFinder, ModelInfo, Result, WriterOptions,
};

use crate::arguments::parsed;
use crate::watch::{self, Watch};

/// Has this ONNX Runtime library tried before any other.
#[pyfunction]
pub fn prefer_runtime(library: PathBuf) {
    Model::prefer_runtime(library);
}

pub enum GivenModel {
    Named(String),
    Own(Model),
}

impl FromPyObject<'_, '_> for GivenModel {
    type Error = PyErr;

    fn extract(given: Borrowed<'_, '_, PyAny>) -> PyResult<GivenModel> {
        if let Ok(name) = given.extract::<PathBuf>() {
            return Ok(GivenModel::Named(name.to_string_lossy().into_owned()));
        }
        let adapter =
            given.py().import("termbridge._encoder")?.call_method1("Adapter", (given,))?;
        Ok(GivenModel::Own(Model::custom(PythonEncoder {
            name: adapter.getattr("name")?.extract()?,
            fingerprint: adapter.getattr("fingerprint")?.extract()?,
            dimensions: adapter.getattr("dimensions")?.extract()?,
            adapter: adapter.unbind(),
        })))
    }
}

pub struct Models(ModelFinder);

impl Models {
    pub fn new(device: &str, download: bool, watch: &Arc<Watch>) -> PyResult<Models> {
        let finder = ModelFinder::default().device(parsed(device)?).download(download);
        Ok(Models(finder.progress(watch.callback())))
    }

    pub fn get(&self, given: GivenModel) -> Result<Model> {
        match given {
            GivenModel::Named(name) => self.0.named(&name),
            GivenModel::Own(model) => Ok(model),
        }
    }

    fn get_for(&self, given: GivenModel, index: &Path) -> Result<Model> {
        match given {
            GivenModel::Named(name) => self.0.named_for(&name, index),
            GivenModel::Own(model) => Ok(model),
        }
    }

    /// Opens an index to read it with the given model, or else with its own.
    pub fn open(&self, index: &Path, given: Option<GivenModel>) -> Result<termbridge::Index> {
        let mut options = termbridge::Index::options().find_model(self.later(index));
        if let Some(given) = given {
            options = options.model(self.get_for(given, index)?);
        }
        options.open(index)
    }

    /// Has an index written with the given model, or else with its own.
    pub fn for_writing(
        &self,
        options: WriterOptions,
        index: &Path,
        given: Option<GivenModel>,
    ) -> Result<WriterOptions> {
        let (options, model) =
            (options.find_model(self.later(index)), given.map(|given| self.get_for(given, index)));
        Ok(model.transpose()?.into_iter().fold(options, WriterOptions::model))
    }

    /// Finds an index's own model, when a phrase first needs it.
    pub fn later(
        &self,
        index: &Path,
    ) -> impl Fn(&ModelInfo) -> Result<Model> + Send + Sync + use<> {
        let index = std::path::absolute(index).unwrap_or(index.to_owned());
        let finder = self.0.clone();
        move |info| finder.of_index(info, &index)
    }
}

struct PythonEncoder {
    adapter: Py<PyAny>,
    name: String,
    fingerprint: String,
    dimensions: usize,
}

impl Encoder for PythonEncoder {
    fn name(&self) -> &str {
        &self.name
    }

    fn fingerprint(&self) -> &str {
        &self.fingerprint
    }

    fn dimensions(&self) -> usize {
        self.dimensions
    }

    fn encode(&self, _: &Lang, phrases: &[&str]) -> Result<Vec<Option<Vec<f32>>>> {
        Python::attach(|py| {
            let vectors = self.adapter.call_method1(py, "encode", (phrases,));
            vectors.and_then(|vectors| vectors.extract(py)).map_err(|exception: PyErr| {
                let message = format!("the model {} failed: {exception}", self.name);
                if !exception.is_instance_of::<PyException>(py) {
                    watch::interrupt(exception);
                }
                Error::new(ErrorKind::Model, message)
            })
        })
    }

    /// Ctrl-C takes effect between two batches.
    fn batch_size(&self) -> usize {
        256
    }
}
