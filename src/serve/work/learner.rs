//! Learns the ranking afresh behind the requests, whenever decisions have outdated it.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use serde_json::json;

use super::live::LiveIndex;
use crate::error::{Error, ErrorKind, Result};
use crate::index::Writer;
use crate::serve::http::log::Log;
use crate::serve::http::metrics::ServerMetrics;

/// How long the finished work waits for its turn to be published.
const LOCK_WAIT: Duration = Duration::from_secs(20);
const AFTER_A_FAILURE: Duration = Duration::from_secs(60);

pub struct Learner {
    is_stopping: Arc<AtomicBool>,
    thread: JoinHandle<()>,
}

impl Learner {
    /// It takes half of the cores. The sender tells it that learning is due.
    pub fn start(
        live: Arc<LiveIndex>,
        metrics: Arc<ServerMetrics>,
        log: Log,
        cores: usize,
    ) -> Result<(Learner, SyncSender<()>)> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(cores.div_ceil(2)).build();
        let pool = pool.map_err(|cause| Error::new(ErrorKind::Io, cause.to_string()))?;
        let is_stopping = Arc::new(AtomicBool::new(false));
        let is_cancelled = is_stopping.clone();
        let options = Writer::options().wait(LOCK_WAIT).thread_pool(Arc::new(pool));
        let options = options.progress(move |_| match is_cancelled.load(Ordering::Relaxed) {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        });
        let (sender, due) = mpsc::sync_channel(1);
        let thread = thread::spawn(move || {
            while due.recv().is_ok() {
                let start = Instant::now();
                let learned = options.clone().compact_concurrently(&live.index);
                match learned.and_then(|is_new| live.reload().map(|()| is_new)) {
                    Ok(true) => {
                        let took = start.elapsed();
                        metrics.relearnings.inc();
                        log.write(json!({"event": "relearned", "ms": took.as_millis() as u64}));
                        // Under a stream of decisions, half of the time is left to the requests.
                        rest(&due, took);
                    }
                    Ok(false) => rest(&due, Duration::ZERO),
                    Err(error) if error.kind() == ErrorKind::Cancelled => return,
                    Err(error) => {
                        log.write(json!({"event": "not relearned", "error": error.to_string()}));
                        rest(&due, AFTER_A_FAILURE);
                    }
                }
            }
        });
        Ok((Learner { is_stopping, thread }, sender))
    }

    /// Cancels the work, and waits for that. Every sender must be gone.
    pub fn stop(self) {
        self.is_stopping.store(true, Ordering::Relaxed);
        _ = self.thread.join();
    }
}

/// Passes over all that is due for a while. If it still is, the next commit says so again.
fn rest(due: &Receiver<()>, time: Duration) {
    let start = Instant::now();
    while due.recv_timeout(time.saturating_sub(start.elapsed())).is_ok() {}
}
