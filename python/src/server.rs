//! `termbridge.Server`.

use std::path::PathBuf;
use std::sync::Mutex;

use pyo3::prelude::*;

use crate::arguments::{Each, all};
use crate::model::{GivenModel, Models};
use crate::search::CrossEncoder;
use crate::watch::{Watch, briefly, lock};

/// Serves an index over HTTP, with its page, on threads of its own until it is closed.
///
/// An address that other machines can reach needs a `token`. `allow_hosts` are the names of proxies.
/// With a `reranker`, that model scores the documents of `/v1/rerank`.
#[pyclass(frozen, module = "termbridge")]
pub struct Server {
    /// Where the page is, such as `http://127.0.0.1:7700`.
    #[pyo3(get)]
    url: String,
    server: Mutex<Option<termbridge::Server>>,
    /// A forked child has none of the server's threads, and must not wait for them.
    process: u32,
}

#[pymethods]
impl Server {
    #[new]
    #[pyo3(signature = (path, model = None, *, listen = "127.0.0.1:7700", writable = false, token = None, allow_hosts = None, reranker = None, device = "auto", download = true))]
    fn new(
        py: Python<'_>,
        path: PathBuf,
        model: Option<GivenModel>,
        listen: &str,
        writable: bool,
        token: Option<String>,
        allow_hosts: Option<Each<String>>,
        reranker: Option<&CrossEncoder>,
        device: &str,
        download: bool,
    ) -> PyResult<Server> {
        let models = Models::new(device, download, &Watch::new(py, None)?)?;
        let mut options = termbridge::Server::options().listen(listen).writable(writable);
        options = all(allow_hosts).into_iter().fold(options, |own, name| own.allow_host(name));
        if let Some(token) = token {
            options = options.token(token);
        }
        if let Some(CrossEncoder { reranker, .. }) = reranker {
            options = options.cross_encoder(reranker.clone());
        }
        let server = briefly(py, || options.start(models.open(&path, model)?))?;
        let url = format!("http://{}", server.address());
        Ok(Server { url, server: Mutex::new(Some(server)), process: std::process::id() })
    }

    /// Finishes the requests that are under way, and stops.
    fn close(&self, py: Python<'_>) {
        let server = lock(&self.server).take();
        // A request may be waiting for the GIL, to run an encoder that is written in Python.
        if self.process == std::process::id() {
            py.detach(|| drop(server))
        } else {
            std::mem::forget(server)
        }
    }

    fn __enter__(own: Bound<'_, Server>) -> Bound<'_, Server> {
        own
    }

    fn __exit__(
        &self,
        py: Python<'_>,
        _kind: Bound<'_, PyAny>,
        _exception: Bound<'_, PyAny>,
        _traceback: Bound<'_, PyAny>,
    ) {
        self.close(py);
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        Python::try_attach(|py| self.close(py));
    }
}
