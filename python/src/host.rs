//! `termbridge.Host`, and the `Searcher` of one.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use serde_json::json;
use termbridge::HostSearch;
use termbridge::eval::Judgements;

use crate::arguments::{self, Each, all};
use crate::records::record;
use crate::watch::Watch;

/// Where documents are kept: a .jsonl file, a tantivy folder, or the URL of an OpenSearch index.
///
/// `analysers` are the steps of a tantivy index's own analysers, as in `["lowercase,stop,stem"]`.
/// `authorization` is the header for OpenSearch, and `ca_file` the authority that signed its certificate.
#[pyclass(frozen, module = "termbridge")]
pub struct Host {
    location: PathBuf,
    analysers: Vec<String>,
    authorization: Option<String>,
    ca_file: Option<PathBuf>,
    encoding: Option<String>,
}

#[pymethods]
impl Host {
    #[new]
    #[pyo3(signature = (location, *, analysers = None, authorization = None, ca_file = None, encoding = None))]
    fn new(
        location: PathBuf,
        analysers: Option<Each<String>>,
        authorization: Option<String>,
        ca_file: Option<PathBuf>,
        encoding: Option<String>,
    ) -> Host {
        Host { location, analysers: all(analysers), authorization, ca_file, encoding }
    }
}

impl Host {
    pub fn open(&self, lang: &str) -> termbridge::Result<termbridge::Host> {
        let input = arguments::input(self.location.clone(), self.encoding.as_deref(), &[]);
        let mut host = termbridge::Host::open(input, lang)?;
        if let Some(header) = &self.authorization {
            host = host.authorization(header);
        }
        if let Some(file) = &self.ca_file {
            host = host.certificate_authority(file)?;
        }
        self.analysers.iter().try_fold(host, |host, steps| host.analyser(steps))
    }
}

/// Searches a host with queries in another language, from `Pair.searcher`. Threads can share it.
#[pyclass(frozen, module = "termbridge")]
pub struct Searcher {
    pub search: HostSearch,
    pub watch: Arc<Watch>,
}

#[pymethods]
impl Searcher {
    /// The best `k` documents, best first.
    ///
    /// With `enough`, the matches are counted, and need every word unless fewer than so many have them all.
    #[pyo3(signature = (query, k = 10, *, enough = None))]
    fn search(
        &self,
        py: Python<'_>,
        query: &str,
        k: usize,
        enough: Option<usize>,
    ) -> PyResult<Py<PyAny>> {
        let found = self.watch.run(py, || self.search.find(query, k, enough))?;
        let (ids, scores): (Vec<_>, Vec<_>) = found.hits.into_iter().unzip();
        let degraded = found.expansion.degraded.map(|degraded| degraded.cause);
        let matches = json!({"ids": ids, "scores": scores, "count": found.count, "relaxed": found.relaxed, "degraded": degraded});
        record(py, "Matches", &matches)
    }

    /// Scores the queries of a file that has a query, a tab and a relevant id on each line.
    fn evaluate(&self, py: Python<'_>, judgements: PathBuf) -> PyResult<Py<PyAny>> {
        let evaluate =
            || Judgements::read(judgements)?.evaluate(|query, k| self.search.translated(query, k));
        record(py, "Relevance", &self.watch.run(py, evaluate)?)
    }
}
