//! Threads for one kind of work, behind a queue of bounded length.

use std::ops::ControlFlow;
use std::sync::{Arc, Weak};

use tokio::sync::Semaphore;

use crate::error::{Error, ErrorKind, Result};
use crate::progress::Progress;
use crate::serve::http::refusal::{Refusal, Served};

/// The items of a batch that are worked on before the caller is looked for again.
const STEP: usize = 64;

pub struct Lane {
    /// For the requests that run, and those that wait.
    places: Arc<Semaphore>,
    size: usize,
    threads: Arc<Semaphore>,
}

impl Lane {
    pub fn new(threads: usize, queue: usize) -> Lane {
        let size = threads.saturating_add(queue).min(Semaphore::MAX_PERMITS);
        let [places, threads] = [size, threads].map(|count| Arc::new(Semaphore::new(count)));
        Lane { places, size, threads }
    }

    pub fn load(&self) -> usize {
        self.size - self.places.available_permits()
    }

    /// Fails at once if the queue is full. Work whose caller leaves while it waits is never done,
    /// and work that has begun learns of that from its [`Caller`].
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Caller) -> Served<T> + Send + 'static,
    ) -> Served<T> {
        let place = self.places.clone().try_acquire_owned().map_err(|_| Refusal::overloaded())?;
        let thread = self.threads.clone().acquire_owned().await.map_err(Refusal::internal)?;
        // A connection that closes drops this future, and the token with it.
        let token = Arc::new(());
        let caller = Caller(Arc::downgrade(&token));
        let running = tokio::task::spawn_blocking(move || {
            let _held = (place, thread);
            work(&caller)
        });
        running.await.map_err(Refusal::internal)?
    }
}

/// Whoever waits for a piece of work. Long work asks now and then whether they still do.
#[derive(Clone)]
pub struct Caller(Weak<()>);

impl Caller {
    /// Fails once the caller has left.
    pub fn check(&self) -> Result<()> {
        match self.0.strong_count() {
            0 => Err(Error::new(ErrorKind::Cancelled, "the caller has left")),
            _ => Ok(()),
        }
    }

    /// A progress callback that cancels once the caller has left.
    pub fn progress(&self) -> impl Fn(Progress<'_>) -> ControlFlow<()> + Send + Sync + use<> {
        let caller = self.clone();
        move |_| caller.check().map_or(ControlFlow::Break(()), ControlFlow::Continue)
    }

    /// Works through a batch a few items at a time, for as long as the caller waits.
    pub fn in_steps<I, T>(
        &self,
        items: &[I],
        work: impl Fn(&[I]) -> Result<Vec<T>>,
    ) -> Result<Vec<T>> {
        let mut results = Vec::with_capacity(items.len());
        for step in items.chunks(STEP) {
            self.check()?;
            results.extend(work(step)?);
        }
        Ok(results)
    }
}
