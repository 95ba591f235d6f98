//! `termbridge.CrossEncoder`, and what stands behind the methods of `termbridge.Expansion`.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use termbridge::Reranked;

use crate::arguments::Each;
use crate::model::{GivenModel, Models};
use crate::records::record;
use crate::watch::{Watch, briefly};

/// The library's own expansion, which knows more of each alternative than Python is shown.
#[pyclass(frozen, module = "termbridge._native")]
pub struct NativeExpansion(pub termbridge::Expansion);

#[pymethods]
impl NativeExpansion {
    fn to_opensearch(&self, fields: Each<String>, max_clauses: Option<usize>) -> String {
        match max_clauses {
            Some(clauses) => self.0.to_opensearch_within(&fields.0, clauses),
            None => self.0.to_opensearch(&fields.0),
        }
    }

    fn to_lucene(&self) -> String {
        self.0.to_lucene()
    }

    fn to_tsquery(&self) -> String {
        self.0.to_tsquery()
    }

    fn to_fts5(&self) -> String {
        self.0.to_fts5()
    }

    fn rerank(
        &self,
        py: Python<'_>,
        documents: Each<String>,
        top_n: Option<usize>,
    ) -> PyResult<Py<PyAny>> {
        best(py, briefly(py, || self.0.rerank(&documents.0))?, top_n)
    }

    /// Gives positions of characters, as Python's slices take them.
    fn highlight(&self, py: Python<'_>, text: &str) -> PyResult<Vec<(usize, usize)>> {
        let (mut byte, mut character) = (0, 0);
        let mut position = |next: usize| {
            (character, byte) = (character + text[byte..next].chars().count(), next);
            character
        };
        let ranges = briefly(py, || self.0.highlight(text))?.into_iter();
        Ok(ranges.map(|range| (position(range.start), position(range.end))).collect())
    }
}

/// Orders documents by reading each together with the query. It needs no index.
///
/// `model` is mmarco, or a folder of it. Threads can share a cross-encoder.
#[pyclass(frozen, module = "termbridge")]
pub struct CrossEncoder {
    pub reranker: termbridge::CrossEncoder,
    watch: Arc<Watch>,
}

#[pymethods]
impl CrossEncoder {
    #[new]
    #[pyo3(signature = (model = "mmarco".into(), *, device = "auto", download = true, progress = None))]
    fn new(
        py: Python<'_>,
        model: PathBuf,
        device: &str,
        download: bool,
        progress: Option<Bound<'_, PyAny>>,
    ) -> PyResult<CrossEncoder> {
        let watch = Watch::new(py, progress)?;
        let models = Models::new(device, download, &watch)?;
        let model = GivenModel::Named(model.to_string_lossy().into_owned());
        let reranker = watch.run(py, || termbridge::CrossEncoder::new(models.get(model)?))?;
        Ok(CrossEncoder { reranker, watch })
    }

    /// The position and the score of each document, or of the best `top_n`, best first.
    #[pyo3(signature = (query, documents, top_n = None))]
    fn rerank(
        &self,
        py: Python<'_>,
        query: &str,
        documents: Each<String>,
        top_n: Option<usize>,
    ) -> PyResult<Py<PyAny>> {
        best(py, self.watch.run(py, || self.reranker.rerank(query, &documents.0))?, top_n)
    }
}

fn best(py: Python<'_>, mut all: Vec<Reranked>, top_n: Option<usize>) -> PyResult<Py<PyAny>> {
    all.truncate(top_n.unwrap_or(usize::MAX));
    record(py, "Reranked", &all)
}
