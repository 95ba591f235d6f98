//! Learns the ranking afresh behind the requests, whenever decisions have outdated it.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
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
    /// It takes half of the cores. The sender tells it of each commit.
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
        let (sender, changed) = mpsc::sync_channel(1);
        let relearn = move |live: &LiveIndex| {
            let start = Instant::now();
            let learned = options.clone().compact_concurrently(&live.index);
            match learned.and_then(|is_new| live.reload().map(|()| is_new)) {
                Ok(true) => {
                    metrics.relearnings.inc();
                    log.write(
                        json!({"event": "relearned", "ms": start.elapsed().as_millis() as u64}),
                    );
                }
                Err(error) if error.kind() != ErrorKind::Cancelled => {
                    log.write(json!({"event": "not relearned", "error": error.to_string()}));
                    return AFTER_A_FAILURE;
                }
                _ => {}
            }
            // Under a stream of decisions, half of the time is left to the requests.
            start.elapsed()
        };
        let thread = thread::spawn(move || {
            loop {
                let is_due = live.view().snapshot.is_compaction_due();
                let goes_on =
                    if is_due { rest(&changed, relearn(&live)) } else { changed.recv().is_ok() };
                if !goes_on {
                    return;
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

/// Returns `false`, at once, if the server stops.
fn rest(changed: &Receiver<()>, time: Duration) -> bool {
    let start = Instant::now();
    loop {
        if let Err(end) = changed.recv_timeout(time.saturating_sub(start.elapsed())) {
            return end == RecvTimeoutError::Timeout;
        }
    }
}
