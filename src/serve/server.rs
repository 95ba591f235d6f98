//! A server's start, its threads, and its end.

use std::net::{SocketAddr, TcpListener, ToSocketAddrs};
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use tokio::sync::oneshot;

use super::http::connections;
use super::http::guard::Guard;
use super::http::log::Log;
use super::options::ServerOptions;
use super::routes;
use super::work::service::Service;
use crate::error::{Error, ErrorKind, IoContext, Result};
use crate::host::Host;
use crate::index::Index;
use crate::remedy::Remedy;

/// An HTTP server for one index, on threads of its own. Dropping it finishes the requests that
/// are under way, and then ends them.
///
/// ```
/// # use termbridge::{Index, Model, Server, Writer};
/// # let folder = tempfile::tempdir()?;
/// # Writer::create(folder.path(), Model::none())?.commit()?;
/// let server = Server::options().listen("127.0.0.1:0").start(Index::open(folder.path())?)?;
/// println!("the page is at http://{}", server.address());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
#[must_use = "a server stops when it is dropped"]
pub struct Server {
    address: SocketAddr,
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

impl Server {
    /// Starts choosing how to serve.
    pub fn options() -> ServerOptions {
        ServerOptions::default()
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.running.take() {
            _ = stop.send(());
            _ = thread.join();
        }
    }
}

impl ServerOptions {
    /// Loads the model, and returns once requests are being answered.
    ///
    /// An index that was harvested is served even if its model is absent or fails, since searches can
    /// do without. The health check then says so.
    pub fn start(self, index: Index) -> Result<Server> {
        let addresses = resolve(&self.address)?;
        let guard = Guard::new(&addresses, self.token, self.hosts)?;
        let listener = TcpListener::bind(&addresses[..]).map_err(|cause| {
            let message = format!("cannot listen at {}: {cause}; name another", self.address);
            Error::new(ErrorKind::Io, message).with_remedy(Remedy::Address)
        })?;
        let address = listener.local_addr().cannot("listen at", &self.address)?;
        let model_failure = match index.warm_up() {
            Err(error) if index.snapshot().commit.settings().general_centre.is_none() => {
                return Err(error);
            }
            loaded => loaded.err(),
        };
        if let Some(rerank) = &self.reranker {
            rerank("a", &["a".to_owned()])?;
        }
        let documents = self.documents.map(Host::into_ready).transpose()?;

        let cores = thread::available_parallelism().map_or(1, usize::from);
        let mut runtime = tokio::runtime::Builder::new_multi_thread();
        // These threads parse, send and read stored answers. All other work on the index is done on others.
        runtime.worker_threads(cores).thread_name("termbridge-serve").enable_all();
        let runtime = runtime.build().cannot("serve at", &self.address)?;
        let listener = connections::register(listener, &runtime);
        let listener = listener.cannot("listen at", &self.address)?;

        let (log, logger) = Log::start(self.log);
        let (service, writing) =
            Service::start(index, cores, self.queue, self.writable, self.reranker, documents, log)?;
        if let Some(error) = model_failure {
            service.log_model_failure(&error.to_string());
        }
        let (stop, stopped) = oneshot::channel();
        let thread = thread::spawn(move || {
            runtime.spawn(Arc::clone(&service).follow_commits());
            let router = routes::router(service, guard);
            runtime.block_on(connections::serve(listener, router, self.idle_timeout, stopped));
            drop(runtime);
            if let Some(writing) = writing {
                writing.finish();
            }
            logger.finish();
        });
        Ok(Server { address, running: Some((stop, thread)) })
    }
}

fn resolve(address: &str) -> Result<Vec<SocketAddr>> {
    address.to_socket_addrs().map(Vec::from_iter).map_err(|cause| {
        Error::invalid(format!(
            "{address:?} is no address to listen at: {cause}; name one such as 127.0.0.1:7700"
        ))
        .with_remedy(Remedy::Address)
    })
}
