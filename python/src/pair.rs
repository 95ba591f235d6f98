//! `termbridge.Pair`.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use pyo3::prelude::*;
use pyo3::types::PyDict;
use termbridge::{Alignment, Expander};

use crate::arguments::{self, Each};
use crate::host::{Host, Searcher};
use crate::records::{record, record_in};
use crate::search::{CrossEncoder, NativeExpansion};
use crate::watch::{Watch, briefly};

/// Ctrl-C takes effect between two batches.
const QUERIES_AT_ONCE: usize = 1024;

/// A direction to translate in, from `Index.pair`. Threads can share it, and run at once.
#[pyclass(frozen, module = "termbridge")]
pub struct Pair {
    pair: termbridge::Pair,
    expander: OnceLock<Expander>,
    watch: Arc<Watch>,
}

impl Pair {
    pub fn new(pair: termbridge::Pair, watch: Arc<Watch>) -> Pair {
        Pair { pair, expander: OnceLock::new(), watch }
    }

    fn with(&self, k: usize, min_confidence: Option<f32>) -> termbridge::Pair {
        let pair = self.pair.clone().limit(k);
        if let Some(least) = min_confidence { pair.min_confidence(least) } else { pair }
    }

    fn rows(&self, py: Python<'_>, least: Option<f32>, missing: bool) -> PyResult<Vec<Alignment>> {
        let watch = self.watch.for_one_call(py);
        let pair = self.with(termbridge::Pair::DEFAULT_LIMIT, least).progress(watch.callback());
        watch.run(py, || if missing { pair.missing() } else { pair.align() })
    }
}

#[pymethods]
impl Pair {
    /// The language of the queries.
    #[getter]
    fn source(&self) -> &str {
        self.pair.source().as_str()
    }

    /// The language of the hits.
    #[getter]
    fn target(&self) -> &str {
        self.pair.target().as_str()
    }

    /// Translates a term: at most `k` hits, approved translations first and then suggestions.
    ///
    /// `explain` says why each suggestion was made. A stored term needs no model.
    #[pyo3(signature = (query, k = 10, *, min_confidence = None, explain = false))]
    fn lookup(
        &self,
        py: Python<'_>,
        query: &str,
        k: usize,
        min_confidence: Option<f32>,
        explain: bool,
    ) -> PyResult<Py<PyAny>> {
        let answer = briefly(py, || self.with(k, min_confidence).explain(explain).lookup(query))?;
        record(py, "Answer", &answer)
    }

    /// Translates many terms on every core. The answers are in order, and the same as `lookup`'s.
    #[pyo3(signature = (queries, k = 10, *, min_confidence = None, explain = false))]
    fn lookup_many(
        &self,
        py: Python<'_>,
        queries: Each<String>,
        k: usize,
        min_confidence: Option<f32>,
        explain: bool,
    ) -> PyResult<Py<PyAny>> {
        let pair = self.with(k, min_confidence).explain(explain);
        let answers = py.import("termbridge._bases")?.call_method0("Answers")?;
        for batch in queries.0.chunks(QUERIES_AT_ONCE) {
            let found = self.watch.run(py, || pair.lookup_batch(batch))?;
            answers.call_method1("extend", (record(py, "Answer", &found)?,))?;
        }
        Ok(answers.unbind())
    }

    /// Pairs up all the stored terms of the two languages, the surest first.
    ///
    /// With `missing`, it gives a row for each concept that lacks the target language instead.
    #[pyo3(signature = (*, min_confidence = None, missing = false))]
    fn align(
        &self,
        py: Python<'_>,
        min_confidence: Option<f32>,
        missing: bool,
    ) -> PyResult<Py<PyAny>> {
        record(py, "Alignment", &self.rows(py, min_confidence, missing)?)
    }

    /// Writes the rows of `align` that are not yet approved as an .xlsx or .csv sheet for a person
    /// to review, and returns their number. `Writer.import_file` reads it back.
    #[pyo3(signature = (path, *, min_confidence = None, missing = false))]
    fn write_review(
        &self,
        py: Python<'_>,
        path: PathBuf,
        min_confidence: Option<f32>,
        missing: bool,
    ) -> PyResult<usize> {
        let rows = self.rows(py, min_confidence, missing)?;
        self.watch.run(py, || self.pair.write_review(&rows, path))
    }

    /// Turns a search query into weighted alternatives in the target language.
    ///
    /// It may have "phrases", +required and -excluded words. The options are those of
    /// `ExpandOptions`, such as `all_words=True` or `keep=["Puma"]`.
    #[pyo3(signature = (query, **options))]
    fn expand(
        &self,
        py: Python<'_>,
        query: &str,
        options: Option<Bound<'_, PyDict>>,
    ) -> PyResult<Py<PyAny>> {
        let options = arguments::options(options)?;
        let expansion = briefly(py, || {
            let expander = self.expander.get_or_init(|| Expander::new(self.pair.clone()));
            expander.clone().options(options).expand(query)
        })?;
        let built = record_in(query, py, "Expansion", &expansion)?;
        built.setattr(py, "_native", NativeExpansion(expansion))?;
        Ok(built)
    }

    /// Readies a host for queries. `fields` are those to search, as in `["title^2", "body"]`, and `id`
    /// names the field that tells the documents apart.
    ///
    /// A `reranker` reads the best 20 matches. The options are those of `expand`.
    #[pyo3(signature = (host, fields, id, *, collection = "", passages = true, reranker = None, **options))]
    fn searcher(
        &self,
        py: Python<'_>,
        host: &Host,
        fields: Each<String>,
        id: &str,
        collection: &str,
        passages: bool,
        reranker: Option<&CrossEncoder>,
        options: Option<Bound<'_, PyDict>>,
    ) -> PyResult<Searcher> {
        let options = arguments::options(options)?;
        let search = self.watch.run(py, || {
            let host = host.open(self.target())?.fields(fields.0)?.id(id);
            let mut host = host.collection(collection).passages(passages);
            if let Some(CrossEncoder { reranker, .. }) = reranker {
                host = host.reranker(reranker.clone());
            }
            host.search(self.pair.clone(), options)
        })?;
        Ok(Searcher { search, watch: self.watch.clone() })
    }

    fn __repr__(&self) -> String {
        format!("<termbridge.Pair {} to {}>", self.source(), self.target())
    }
}
