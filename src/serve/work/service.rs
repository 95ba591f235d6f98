//! All that the routes share.

use std::sync::{Arc, Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::Duration;

use serde_json::json;

use super::committer::Committer;
use super::lane::{Caller, Lane};
use super::learner::Learner;
use super::live::{CommitView, LiveIndex};
use crate::error::Result;
use crate::host::ReadyHost;
use crate::index::{Index, ReviewQueue, Writer};
use crate::search::{ExpandOptions, Expander, Expansion, Reranked};
use crate::serve::http::log::Log;
use crate::serve::http::metrics::ServerMetrics;
use crate::serve::http::refusal::{RefusalKind, Served};

/// How often the server looks for other processes' commits.
const POLL: Duration = Duration::from_millis(250);

/// What a request costs. Each kind has its own threads and queue, so none waits behind another.
#[derive(Clone, Copy)]
pub enum Workload {
    /// It reads a few stored terms.
    Stored,
    /// It may run the model.
    Model,
    /// It goes through many terms.
    Bulk,
}

/// Orders texts for a query, best first.
pub type TextReranker = Arc<dyn Fn(&str, &[String]) -> Result<Vec<Reranked>> + Send + Sync>;

/// A search query as a caller gave it.
pub struct AskedQuery {
    pub from: String,
    pub to: String,
    pub text: String,
    pub options: ExpandOptions,
}

pub struct Service {
    live: Arc<LiveIndex>,
    /// In the order of [`Workload`].
    lanes: [(&'static str, Lane); 3],
    committer: Option<Committer>,
    pub reranker: Option<TextReranker>,
    pub documents: Option<ReadyHost>,
    pub review: ReviewQueue,
    pub metrics: Arc<ServerMetrics>,
    pub log: Log,
    /// The model's last failure, so that one that lasts is logged once.
    model_failure: Mutex<String>,
}

/// The threads of a writable server.
pub struct Writing(JoinHandle<()>, Learner);

impl Writing {
    /// Waits for the last commit. The service must be gone.
    pub fn finish(self) {
        _ = self.0.join();
        self.1.stop();
    }
}

impl Service {
    pub fn start(
        index: Index,
        cores: usize,
        queue: usize,
        is_writable: bool,
        reranker: Option<TextReranker>,
        documents: Option<ReadyHost>,
        log: Log,
    ) -> Result<(Arc<Service>, Option<Writing>)> {
        let (live, metrics) = (Arc::new(LiveIndex::new(index)), Arc::new(ServerMetrics::new()));
        let start_writing = || {
            let (learner, changed) =
                Learner::start(live.clone(), metrics.clone(), log.clone(), cores)?;
            let (committer, thread) =
                Committer::start(live.clone(), metrics.clone(), queue, changed);
            Result::Ok((committer, Writing(thread, learner)))
        };
        let (committer, writing) = is_writable.then(start_writing).transpose()?.unzip();
        let lanes = [
            // Twice the cores, so that none idles while the next request is handed over.
            ("stored", Lane::new(2 * cores, queue)),
            ("model", Lane::new(cores, queue)),
            ("bulk", Lane::new(2, queue)),
        ];
        let review = ReviewQueue::default();
        Ok((
            Arc::new(Service {
                live,
                lanes,
                committer,
                reranker,
                documents,
                review,
                metrics,
                log,
                model_failure: Mutex::default(),
            }),
            writing,
        ))
    }

    pub fn view(&self) -> Arc<CommitView> {
        self.live.view()
    }

    pub fn is_writable(&self) -> bool {
        self.committer.is_some()
    }

    /// Runs `work` on the commit that is the latest when its turn comes.
    pub async fn read<T: Send + 'static>(
        &self,
        workload: Workload,
        work: impl FnOnce(&CommitView) -> Served<T> + Send + 'static,
    ) -> Served<T> {
        self.read_long(workload, |view, _| work(view)).await
    }

    /// As [`read`](Self::read), for work that is long enough to stop when its caller leaves.
    pub async fn read_long<T: Send + 'static>(
        &self,
        workload: Workload,
        work: impl FnOnce(&CommitView, &Caller) -> Served<T> + Send + 'static,
    ) -> Served<T> {
        let live = self.live.clone();
        self.lanes[workload as usize].1.run(move |caller| work(&live.view(), caller)).await
    }

    /// Expands a query, and has `answer` make something of the expansion, on a thread for the model.
    pub async fn search<T: Send + 'static>(
        self: Arc<Self>,
        AskedQuery { from, to, text, options }: AskedQuery,
        answer: impl FnOnce(Expansion, &Caller) -> Served<T> + Send + 'static,
    ) -> Served<T> {
        let service = self.clone();
        let work = move |view: &CommitView, caller: &Caller| {
            let expander = view.search_pair(&from, &to)?.expander().options(options);
            answer(service.expand(&expander, &text)?, caller)
        };
        self.read_long(Workload::Model, work).await
    }

    /// Expands a query, and records it if the model failed.
    pub fn expand(&self, expander: &Expander, query: &str) -> Result<Expansion> {
        let expansion = expander.expand(query)?;
        if let Some(degraded) = &expansion.degraded {
            self.metrics.degraded.inc();
            self.log_model_failure(&degraded.cause);
        }
        Ok(expansion)
    }

    pub fn log_model_failure(&self, cause: &str) {
        let mut last = self.model_failure.lock().unwrap_or_else(PoisonError::into_inner);
        if *last != cause {
            self.log.write(json!({"event": "no model", "error": cause}));
            cause.clone_into(&mut last);
        }
    }

    /// Each thing that may be wrong with a server that still answers, and whether it is.
    pub fn problems(&self) -> [(&'static str, bool); 2] {
        [
            ("reload_failed", self.live.is_behind()),
            ("no_model", self.view().snapshot.model.has_failed()),
        ]
    }

    /// Returns once the change is durable and visible.
    pub async fn write<T: Send + 'static>(
        &self,
        change: impl FnOnce(&mut Writer) -> Served<T> + Send + 'static,
    ) -> Served<T> {
        self.committer()?.submit(false, change).await
    }

    /// As [`write`](Self::write), in a commit of its own, whose failure is then no other caller's.
    pub async fn write_apart<T: Send + 'static>(
        &self,
        change: impl FnOnce(&mut Writer) -> Served<T> + Send + 'static,
    ) -> Served<T> {
        self.committer()?.submit(true, change).await
    }

    /// Fails before long work whose outcome could not be written.
    pub fn require_writable(&self) -> Served<()> {
        self.committer().map(drop)
    }

    fn committer(&self) -> Served<&Committer> {
        self.committer
            .as_ref()
            .ok_or_else(|| RefusalKind::ReadOnly.because("this server is read-only"))
    }

    /// How many requests wait or run in each queue.
    pub fn loads(&self) -> impl Iterator<Item = (&'static str, usize)> {
        let lanes = self.lanes.iter().map(|(name, lane)| (*name, lane.load()));
        lanes.chain(self.committer.iter().map(|committer| ("commit", committer.load())))
    }

    /// Picks up other processes' commits for ever. While that fails, the last commit is served.
    pub async fn follow_commits(self: Arc<Self>) {
        let mut last_failure = None;
        loop {
            tokio::time::sleep(POLL).await;
            let live = self.live.clone();
            let Ok(reloaded) = tokio::task::spawn_blocking(move || live.reload()).await else {
                continue;
            };
            let failure = reloaded.err().map(|error| error.to_string());
            if failure.is_some() && failure != last_failure {
                self.log.write(json!({"event": "not reloaded", "error": failure}));
            }
            last_failure = failure;
        }
    }
}
