//! Threads for one kind of work, behind a queue of bounded length.

use std::sync::Arc;

use tokio::sync::Semaphore;

use crate::serve::http::refusal::{Refusal, Served};

pub struct Lane {
    /// For the requests that run, and those that wait.
    places: Semaphore,
    size: usize,
    threads: Arc<Semaphore>,
}

impl Lane {
    pub fn new(threads: usize, queue: usize) -> Lane {
        let size = threads.saturating_add(queue).min(Semaphore::MAX_PERMITS);
        Lane { places: Semaphore::new(size), size, threads: Arc::new(Semaphore::new(threads)) }
    }

    pub fn load(&self) -> usize {
        self.size - self.places.available_permits()
    }

    /// Fails at once if the queue is full. Work whose caller leaves while it waits is never done.
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> Served<T> + Send + 'static,
    ) -> Served<T> {
        let _place = self.places.try_acquire().map_err(|_| Refusal::overloaded())?;
        let thread = self.threads.clone().acquire_owned().await.map_err(Refusal::internal)?;
        let running = tokio::task::spawn_blocking(move || {
            let _thread = thread;
            work()
        });
        running.await.map_err(Refusal::internal)?
    }
}
