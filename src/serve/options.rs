//! How to start a [`Server`](crate::Server).

use std::fmt;
use std::time::Duration;

use super::http::connections::PATIENCE;
use super::http::log::LineSink;
use super::work::service::TextReranker;
use crate::host::Host;
#[cfg(feature = "onnx")]
use crate::search::CrossEncoder;

/// How to start a [`Server`](crate::Server). The default is read-only, on 127.0.0.1:7700.
#[must_use]
pub struct ServerOptions {
    pub(super) address: String,
    pub(super) writable: bool,
    pub(super) token: Option<String>,
    pub(super) hosts: Vec<String>,
    pub(super) queue: usize,
    pub(super) idle_timeout: Duration,
    pub(super) reranker: Option<TextReranker>,
    pub(super) documents: Option<Host>,
    pub(super) log: Option<LineSink>,
}

impl Default for ServerOptions {
    fn default() -> ServerOptions {
        ServerOptions {
            address: "127.0.0.1:7700".to_owned(),
            writable: false,
            token: None,
            hosts: Vec::new(),
            queue: 256,
            idle_timeout: PATIENCE,
            reranker: None,
            documents: None,
            log: None,
        }
    }
}

impl ServerOptions {
    /// Listens at `HOST:PORT`. Port 0 is any free one. An address that is not a loopback one
    /// needs a [token](Self::token).
    pub fn listen(mut self, address: impl Into<String>) -> ServerOptions {
        self.address = address.into();
        self
    }

    /// Whether to take decisions, changes to concepts, and documents to harvest.
    pub fn writable(mut self, writable: bool) -> ServerOptions {
        self.writable = writable;
        self
    }

    /// Asks for `Authorization: Bearer` and this token, for all but the page, the specification
    /// and the health check.
    pub fn token(mut self, token: impl Into<String>) -> ServerOptions {
        self.token = Some(token.into());
        self
    }

    /// Adds a name under which a proxy offers the server. With no port, it holds for any.
    pub fn allow_host(mut self, name: impl Into<String>) -> ServerOptions {
        self.hosts.push(name.into());
        self
    }

    /// Sets how many requests of each kind may wait for a thread. More get a 503. The default is 256.
    pub fn queue(mut self, requests: usize) -> ServerOptions {
        self.queue = requests;
        self
    }

    /// Sets how long a connection may wait for its next request. The default is 10 seconds. Make it
    /// longer than a load balancer's own, or that will send requests on connections that are closing.
    pub fn idle_timeout(mut self, timeout: Duration) -> ServerOptions {
        self.idle_timeout = timeout;
        self
    }

    /// Has this model score `/v1/rerank`, in place of the query's expansion.
    #[cfg(feature = "onnx")]
    pub fn cross_encoder(mut self, model: CrossEncoder) -> ServerOptions {
        self.reranker = Some(std::sync::Arc::new(move |query, texts| model.rerank(query, texts)));
        self
    }

    /// Has `/v1/search` and the page search these documents, and show the text of their named fields.
    /// A file is read once, at the start.
    pub fn documents(mut self, host: Host) -> ServerOptions {
        self.documents = Some(host);
        self
    }

    /// Gives `write` a line of JSON for each request and each event. It runs on a thread of its
    /// own, and lines are dropped if it falls behind.
    pub fn log(mut self, write: impl FnMut(&str) + Send + 'static) -> ServerOptions {
        self.log = Some(Box::new(write));
        self
    }
}

impl fmt::Debug for ServerOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ServerOptions")
            .field("address", &self.address)
            .field("writable", &self.writable)
            .finish_non_exhaustive()
    }
}
