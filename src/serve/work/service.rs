//! All that the routes share.

use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use serde_json::json;

use super::committer::Committer;
use super::lane::Lane;
use super::learner::Learner;
use super::live::{CommitView, LiveIndex};
use crate::error::Result;
use crate::index::{ReviewQueue, Writer};
use crate::search::{ExpandOptions, Expansion, Reranked};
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

pub struct Service {
    live: Arc<LiveIndex>,
    /// In the order of [`Workload`].
    lanes: [(&'static str, Lane); 3],
    committer: Option<Committer>,
    pub reranker: Option<TextReranker>,
    pub review: ReviewQueue,
    pub metrics: Arc<ServerMetrics>,
    pub log: Log,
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
        live: LiveIndex,
        cores: usize,
        queue: usize,
        is_writable: bool,
        reranker: Option<TextReranker>,
        log: Log,
    ) -> Result<(Arc<Service>, Option<Writing>)> {
        let (live, metrics) = (Arc::new(live), Arc::new(ServerMetrics::new()));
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
        Ok((Arc::new(Service { live, lanes, committer, reranker, review, metrics, log }), writing))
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
        let live = self.live.clone();
        self.lanes[workload as usize].1.run(move || work(&live.view())).await
    }

    /// Expands a query, and has `answer` make something of the expansion, on a thread for the model.
    pub async fn search<T: Send + 'static>(
        &self,
        [from, to, query]: [String; 3],
        options: ExpandOptions,
        answer: impl FnOnce(Expansion) -> Served<T> + Send + 'static,
    ) -> Served<T> {
        let metrics = self.metrics.clone();
        let work = move |view: &CommitView| {
            let expansion =
                view.search_pair(&from, &to)?.expander().options(options).expand(&query)?;
            metrics.degraded.inc_by(expansion.degraded.is_some().into());
            answer(expansion)
        };
        self.read(Workload::Model, work).await
    }

    /// Each thing that may be wrong with a server that still answers, and whether it is.
    pub fn problems(&self) -> [(&'static str, bool); 2] {
        [
            ("reload_failed", self.live.is_behind()),
            ("no_model", self.view().model_failure.is_some()),
        ]
    }

    /// Returns once the change is durable and visible.
    pub async fn write<T: Send + 'static>(
        &self,
        change: impl FnOnce(&mut Writer) -> Served<T> + Send + 'static,
    ) -> Served<T> {
        match &self.committer {
            Some(committer) => committer.submit(change).await,
            None => Err(RefusalKind::ReadOnly.because("this server is read-only")),
        }
    }

    /// How many requests wait or run in each queue.
    pub fn loads(&self) -> impl Iterator<Item = (&'static str, usize)> {
        let lanes = self.lanes.iter().map(|(name, lane)| (*name, lane.load()));
        lanes.chain(self.committer.iter().map(|committer| ("commit", committer.load())))
    }

    /// Picks up other processes' commits for ever. While that fails, the last commit is served.
    pub async fn follow_commits(self: Arc<Self>) {
        let (mut reload_failure, mut model_failure) = (None, None);
        loop {
            self.log_change("no model", &mut model_failure, self.view().model_failure.clone());
            tokio::time::sleep(POLL).await;
            let live = self.live.clone();
            if let Ok(reloaded) = tokio::task::spawn_blocking(move || live.reload()).await {
                let failure = reloaded.err().map(|error| error.to_string());
                self.log_change("not reloaded", &mut reload_failure, failure);
            }
        }
    }

    /// Logs a failure once, however long it lasts.
    fn log_change(&self, event: &str, last: &mut Option<String>, failure: Option<String>) {
        if failure.is_some() && failure != *last {
            self.log.write(json!({"event": event, "error": failure}));
        }
        *last = failure;
    }
}
