//! Makes changes durable. Those that wait together share one commit.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::SyncSender;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use tokio::sync::{mpsc, oneshot};

use super::live::LiveIndex;
use crate::error::Result;
use crate::index::Writer;
use crate::serve::http::metrics::ServerMetrics;
use crate::serve::http::refusal::{Refusal, Served};

/// How long a change waits for another process's commit.
const LOCK_WAIT: Duration = Duration::from_secs(10);
/// The lock stays free for this long after each commit, so that a waiting writer gets its turn.
const PAUSE: Duration = Duration::from_millis(8);
const MOST_IN_A_COMMIT: usize = 64;

type Amendment = Box<dyn FnOnce(&mut Writer) + Send>;

struct Submission {
    apply: Amendment,
    /// Whether the change may run the model for long, or fail in it, and so shares no commit.
    is_apart: bool,
    since: Instant,
    committed: oneshot::Sender<Served<()>>,
}

/// The way to the thread that commits, which ends when this is dropped.
pub struct Committer(mpsc::Sender<Submission>);

impl Committer {
    /// `changed` is told of each commit.
    pub fn start(
        live: Arc<LiveIndex>,
        metrics: Arc<ServerMetrics>,
        queue: usize,
        changed: SyncSender<()>,
    ) -> (Committer, JoinHandle<()>) {
        let (sender, mut waiting) = mpsc::channel::<Submission>(queue.clamp(1, 1 << 20));
        let thread = thread::spawn(move || {
            let (mut arrived, mut queue) = (Vec::new(), VecDeque::<Submission>::new());
            while !queue.is_empty()
                || waiting.blocking_recv_many(&mut arrived, MOST_IN_A_COMMIT) > 0
            {
                queue.extend(arrived.drain(..));
                queue.retain(|one| !one.committed.is_closed());
                let Some(oldest) = queue.front() else { continue };
                let wait = LOCK_WAIT.saturating_sub(oldest.since.elapsed());
                let together = queue.iter().take_while(|one| !one.is_apart).count().max(1);
                let (changes, callers): (Vec<_>, Vec<_>) =
                    queue.drain(..together).map(|one| (one.apply, one.committed)).unzip();
                let outcome = match catch_unwind(AssertUnwindSafe(|| commit(&live, wait, changes)))
                {
                    Ok(outcome) => outcome.map_err(Refusal::from),
                    Err(_) => Err(Refusal::internal("a commit panicked")),
                };
                if outcome.is_ok() {
                    metrics.commits.inc();
                    _ = changed.try_send(());
                }
                callers.into_iter().for_each(|caller| _ = caller.send(outcome.clone()));
                thread::sleep(PAUSE);
            }
        });
        (Committer(sender), thread)
    }

    pub fn load(&self) -> usize {
        self.0.max_capacity() - self.0.capacity()
    }

    /// Returns once the change is on the disk, and in the view that the next request gets.
    pub async fn submit<T: Send + 'static>(
        &self,
        is_apart: bool,
        change: impl FnOnce(&mut Writer) -> Served<T> + Send + 'static,
    ) -> Served<T> {
        let ((applied, outcome), (committed, durable)) = (oneshot::channel(), oneshot::channel());
        let apply = Box::new(move |writer: &mut Writer| _ = applied.send(change(writer)));
        self.0
            .try_send(Submission { apply, is_apart, since: Instant::now(), committed })
            .map_err(|_| Refusal::overloaded())?;
        durable.await.map_err(Refusal::internal)??;
        outcome.await.map_err(Refusal::internal)?
    }
}

fn commit(live: &LiveIndex, wait: Duration, changes: Vec<Amendment>) -> Result<()> {
    let mut writer = Writer::options().wait(wait).attach(&live.index)?;
    for apply in changes {
        apply(&mut writer);
    }
    writer.commit_without_learning()?;
    drop(writer);
    live.reload()
}
