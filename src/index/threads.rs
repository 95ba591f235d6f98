//! The thread pool that long work runs on.

use std::sync::Arc;

/// The host's thread pool, or else rayon's current one.
#[derive(Clone, Debug, Default)]
pub(crate) struct Threads(pub Option<Arc<rayon::ThreadPool>>);

impl Threads {
    /// For a batch, which may start the global pool.
    pub fn run<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.run_query(|| rayon::scope(|_| work()))
    }

    /// For one query, which stays on the calling thread unless the host gave a pool.
    pub fn run_query<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        match &self.0 {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }
}
