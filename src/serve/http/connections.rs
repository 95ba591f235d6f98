//! Accepts connections, and bounds how many there are and how long each may stall.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::Runtime;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, oneshot};
use tokio_io_timeout::TimeoutWriter;

/// How long a client may take over its body, or leave an answer unread.
pub const PATIENCE: Duration = Duration::from_secs(10);
/// Under the usual limit of 1,024 open files, so that a commit can still open its own.
const MOST_CONNECTIONS: usize = 900;
/// How long the requests that are under way get, once the server is to stop.
const GRACE: Duration = Duration::from_secs(25);
/// A longer time could overflow the clock.
const LONGEST_IDLE: Duration = Duration::from_secs(365 * 86_400);
const AFTER_A_FAILED_ACCEPT: Duration = Duration::from_millis(50);

/// The address that a request came from.
#[derive(Clone, Copy)]
pub struct Peer(pub SocketAddr);

pub fn register(listener: std::net::TcpListener, runtime: &Runtime) -> io::Result<TcpListener> {
    let _context = runtime.enter();
    listener.set_nonblocking(true)?;
    TcpListener::from_std(listener)
}

/// A request's headers must have come within `idle_timeout` of the answer before it.
pub async fn serve(
    listener: TcpListener,
    router: Router,
    idle_timeout: Duration,
    mut stop: oneshot::Receiver<()>,
) {
    let (places, open) = (Arc::new(Semaphore::new(MOST_CONNECTIONS)), GracefulShutdown::new());
    let mut protocol = http1::Builder::new();
    protocol.timer(TokioTimer::new()).header_read_timeout(idle_timeout.min(LONGEST_IDLE));
    loop {
        let (stream, peer, place) = tokio::select! {
            accepted = accept(&listener, &places) => accepted,
            _ = &mut stop => break,
        };
        _ = stream.set_nodelay(true);
        let mut stream = TimeoutWriter::new(stream);
        stream.set_timeout(Some(PATIENCE));
        let router = TowerToHyperService::new(router.clone());
        let service = service_fn(move |mut request: hyper::Request<hyper::body::Incoming>| {
            request.extensions_mut().insert(peer);
            router.call(request)
        });
        let stream = TokioIo::new(Box::pin(stream));
        let connection = open.watch(protocol.serve_connection(stream, service));
        tokio::spawn(async move {
            // An error here is a client that went away, or did not speak HTTP.
            _ = connection.await;
            drop(place);
        });
    }
    drop(listener);
    _ = tokio::time::timeout(GRACE, open.shutdown()).await;
}

async fn accept(
    listener: &TcpListener,
    places: &Arc<Semaphore>,
) -> (TcpStream, Peer, OwnedSemaphorePermit) {
    loop {
        match (places.clone().acquire_owned().await, listener.accept().await) {
            (Ok(place), Ok((stream, address))) => return (stream, Peer(address), place),
            _ => tokio::time::sleep(AFTER_A_FAILED_ACCEPT).await,
        }
    }
}
